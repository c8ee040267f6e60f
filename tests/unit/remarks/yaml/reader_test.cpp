#include "remarks/yaml/reader.h"

#include <random>

#include "remarks/records.h"
#include "remarks/yaml/writer.h"
#include "support.h"

namespace profpipe::testing {
namespace {

const std::string kHead = "--- !Missed\nPass: p\nName: n\nFunction: f\n";

std::string as_stream(const std::string& yaml, const Warn& skip = {}) {
  return written([&](stream::Writer& writer) {
    io::Input in = input(yaml);
    remarks::read_yaml(
        in, [&](remarks::Remark& remark) { remarks::write_record(remark, writer); }, skip);
  });
}

std::string value_in(const std::string& yaml) {
  io::Input in = input(yaml);
  std::string value;
  remarks::read_yaml(in, [&](remarks::Remark& remark) { value = remark.arguments.at(0).value; });
  return value;
}

TEST(YamlReader, ReadsEveryStyleOfScalar) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"a#b  # comment", "a#b"},
      {"one\n      two\n\n      three", "one two\nthree"},
      {"\n      below", "below"},
      {"", ""},
      {"''''", "'"},
      {"' a \n      b '", " a b "},
      {R"("\t\x41\u00e9\U0001F600\"")", "\tA\u00e9\U0001F600\""},
      {"\"a\\\n      b\"", "ab"},
      {"|\n      a\n\n        b\n", "a\n\n  b\n"},
      {"|-\n      a", "a"},
      {"|+\n      a\n", "a\n\n"},
      {">\n      a\n      b\n\n      c", "a b\nc\n"},
  };
  for (const auto& [yaml, value] : cases)
    EXPECT_EQ(value_in(concat(kHead, "Args:\n  - S: ", yaml, "\n...\n")), value) << yaml;
}

TEST(YamlReader, AQuoteMayStandAnywhereInAQuotedScalar) {
  for (unsigned size = 0; size <= 5; ++size) {
    for (unsigned quotes = 0; quotes < 1U << size; ++quotes) {
      std::string value;
      std::string yaml;
      for (unsigned i = 0; i < size; ++i) {
        const bool is_quote = (quotes >> i & 1) != 0;
        value += is_quote ? "'" : "a";
        yaml += is_quote ? "''" : "a";
      }
      EXPECT_EQ(value_in(concat(kHead, "Args:\n  - S: '", yaml, "'\n...\n")), value);
    }
  }
}

TEST(YamlReader, RecordsAndLinesAreFoundAtAnyAlignment) {
  for (size_t size = 0; size < 300; ++size) {
    const std::string record = concat(kHead, "Args:\n- S: ", std::string(size, 'a'), "\n...\n");
    EXPECT_THAT(error_of([&] { as_stream(concat(record, record, record, "--- !Mist\n...\n")); }),
                StartsWith("in:22: expected a remark's tag"));
  }
}

TEST(YamlReader, LayoutMeansNothing) {
  EXPECT_EQ(
      as_stream("\xef\xbb\xbf# note\r\n\r\n--- !Missed \r\nArgs:\r\n- DebugLoc:\r\n    Line: 2\r\n "
                "   File: b.c\r\n  Callee: g \r\n"
                "\r\nHotness: 18446744073709551615\r\n'Function': f\r\nDebugLoc: {Column: 3, File: "
                "a.c,\r\n Line: 1}\r\nName: n\r\nPass: ''\r\n... "),
      as_stream("--- !Missed\nPass: ''\nName: n\nDebugLoc: { File: a.c, Line: 1, Column: 3 "
                "}\nFunction: f\nHotness: 18446744073709551615\n"
                "Args:\n  - Callee: g\n    DebugLoc: { File: b.c, Line: 2, Column: 0 }\n...\n"));
}

TEST(YamlReader, SaysWhereAndWhy) {
  const auto error = [](const std::string& yaml) {
    return error_of([&] { as_stream(kHead + "...\n" + yaml); });
  };
  EXPECT_EQ(error("--- !Mist\n...\n"),
            "in:6: expected a remark's tag, such as '!Missed', found 'Mist'");
  EXPECT_EQ(error("--- !Missed\nPass: p\nName: n\n...\n"),
            "in:6: expected Function in this record, found none");
  EXPECT_EQ(error(kHead + "Hotness: -1\n...\n"),
            "in:10: expected a whole number for Hotness, found '-1'");
  EXPECT_EQ(error(kHead + "Args:\n  - S: 'open\n...\n"),
            "in:11: expected a closing quote, found the end of the line");
  EXPECT_THAT(error(kHead + "Colour: red\n...\n"), StartsWith("in:10: expected Pass, Name,"));
}

TEST(YamlReader, EveryStumpIsWholeRecordsOrAnError) {
  const std::string record = kHead +
                             "DebugLoc: { File: 'a.c', Line: 1,\n  Column: 2 }\nArgs:\n  - S: "
                             "\"a\\n\"\n  - T: |\n      b\n...\n";
  const std::string whole = as_stream(record);
  for (size_t size = 1; size < record.size() - 1; ++size) {
    const std::string stump = record.substr(0, size);
    EXPECT_THAT(error_of([&] { as_stream(record + stump); }), StartsWith("in:")) << size;
    if (size < 3) continue;  // Those are taken for junk at the end of the record before.
    Warnings skipped;
    EXPECT_EQ(as_stream(record + stump + "\n" + record, skipped.warn), whole + whole) << size;
    EXPECT_EQ(skipped.seen.size(), 1U);
  }
}

TEST(YamlReader, ADamagedByteGivesRemarksOrAMessage) {
  const std::string record = kHead +
                             "DebugLoc: { File: a, Line: 1 }\nArgs:\n  - S: \"\\x41\"\n    "
                             "DebugLoc:\n      File: b\n  - T: >\n      b\n...\n";
  size_t refused = 0;
  for (size_t i = 0; i < record.size(); ++i) {
    for (const char byte : std::string_view("\n\r '\"\\:#{}[-|\0", 14)) {
      std::string damaged = record;
      damaged[i] = byte;
      refused += error_of([&] { as_stream(damaged); }).starts_with("in:") ? 1 : 0;
    }
  }
  EXPECT_GT(refused, record.size());
}

TEST(YamlWriter, AnyValueComesBack) {
  const std::vector<std::string> pieces = {"a",    " ",  "'",  "\"",   "\\",     "\n", "\r",
                                           "\t",   ": ", " #", "\xff", "\u00e9", "-",  "|",
                                           "null", "1",  ",",  "}",    {'\0'}};
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string value;
    for (size_t n = random() % 5; n > 0; --n) value += pieces[random() % pieces.size()];
    remarks::Remark remark;
    remark.function = value;
    remark.location = {value, 1, 2};
    remark.arguments = {{"S", value}};
    std::string yaml;
    remarks::append_yaml(remark, yaml);
    ASSERT_EQ(as_stream(yaml),
              written([&](stream::Writer& writer) { remarks::write_record(remark, writer); }))
        << yaml;
  }
}

}  // namespace
}  // namespace profpipe::testing

#include "stream/reader.h"

#include "support.h"

namespace profpipe::testing {
namespace {

std::vector<std::string> kinds_in(const std::string& text) {
  io::Input in = input(text);
  std::vector<std::string> kinds;
  stream::Reader(in).for_each(
      [&](const stream::Record& record) { kinds.emplace_back(record.kind()); });
  return kinds;
}

TEST(Reader, TakesStreamsAsEditorsSaveThem) {
  EXPECT_THAT(
      kinds_in("\xef\xbb\xbf{\"kind\":\"a\"} \r\n\r\n\xef\xbb\xbf { \"x\" : 1, \"kind\" : \"b\" }"),
      ElementsAre("a", "b"));
}

TEST(Reader, NamesTheLineAndTheCause) {
  const auto error = [](const std::string& line) {
    return error_of([&] { kinds_in("{\"kind\":\"a\"}\n" + line); });
  };
  EXPECT_EQ(error("{}"), "in:2: expected the field \"kind\", found none");
  EXPECT_EQ(error("{\"kind\":7}"), "in:2: expected a string in \"kind\", found 7");
  EXPECT_EQ(error("[1]"), "in:2: expected a JSON object, found '[1]'");
  EXPECT_EQ(error(R"({"kind":"error","message":"why"})"), "in:2: an earlier filter failed: why");
  EXPECT_THAT(error("{\"kind\":\"a"), StartsWith("in:2: expected the rest of a record"));
}

/// A stream of many batches. Line N has the count N, and the second half is interned.
std::string long_stream(size_t lines) {
  std::string text;
  for (size_t n = 1; n <= lines; ++n) {
    if (n == lines / 2) {
      text += R"({"kind":"intern","id":0,"text":"f"})";
    } else if (n % 1000 != 7) {
      text +=
          concat(R"({"kind":"a","function":)", n < lines / 2 ? "\"f\"" : "0", ",\"n\":", n, "}");
    }
    text += '\n';
  }
  return text;
}

uint64_t count_of(const stream::Record& record) {
  const uint64_t count = record.fields().require("n").count();
  EXPECT_EQ(count, record.line_number());
  EXPECT_EQ(record.fields().require("function").string(), "f");
  return count;
}

/// The counts of the records that the reader hands out, and its error.
std::pair<std::vector<uint64_t>, std::string> read_counts(const std::string& text, unsigned threads,
                                                          bool decodes) {
  io::Input in = input(text);
  stream::Reader reader(in, threads);
  std::vector<uint64_t> counts;
  std::vector<std::vector<uint64_t>> kept(threads);
  const stream::Decoding decoding{[&](const stream::Record& record, unsigned worker) {
                                    kept[worker].push_back(count_of(record));
                                  },
                                  [&](unsigned worker) {
                                    std::ranges::copy(std::exchange(kept[worker], {}),
                                                      std::back_inserter(counts));
                                  }};
  const std::string error = error_of([&] {
    if (decodes) return reader.for_each(decoding);
    reader.for_each([&](const stream::Record& record) { counts.push_back(count_of(record)); });
  });
  return {counts, error};
}

TEST(Reader, ThreadsChangeNeitherTheRecordsNorTheError) {
  const std::string whole = long_stream(30'000);
  const auto replaced = [&](const std::string& old, const std::string& text) {
    return std::string(whole).replace(whole.find(old), old.size(), text);
  };
  const std::vector<std::pair<std::string, std::string>> cases = {
      {whole, ""},
      {replaced(":14000}", ":14000,}"), "in:14000: expected JSON"},
      {replaced(":14000}", ":true}"), "in:14000: expected a whole number"},
      {replaced("0,\"n\":29000}", "5,\"n\":29000}"), "in:29000: string 5 is used"}};
  for (const auto& [text, error] : cases) {
    const auto alone = read_counts(text, 1, false);
    EXPECT_THAT(alone.second, StartsWith(error));
    EXPECT_EQ(alone.second.empty(), alone.first.back() == 30'000);
    for (const bool decodes : {false, true}) EXPECT_EQ(read_counts(text, 3, decodes), alone);
  }
}

TEST(Writer, ThreadsKeepTheOrderOfRecords) {
  const auto text_with = [](unsigned threads) {
    return written([&](stream::Writer& writer) {
      stream::write_each(writer, 5000, threads, [](size_t i, stream::Writer& to) {
        to.record("a", [&](stream::JsonWriter& json) { json.key("n").number(i); });
      });
    });
  };
  EXPECT_EQ(kinds_in(text_with(1)).size(), 5000U);
  EXPECT_EQ(text_with(3), text_with(1));
}

TEST(Writer, WhatAKilledProducerLeavesIsRefused) {
  io::StringOutput output;
  stream::Writer writer(output);
  int writes = 0;
  for (size_t size = 0; writes < 3;) {
    writer.line(R"({"kind":"a","b":{}})");
    if (std::exchange(size, output.text().size()) == output.text().size()) continue;
    ++writes;
    EXPECT_THAT(error_of([&] { kinds_in(output.text()); }), HasSubstr("cut short"));
  }
}

TEST(Writer, AnErrorReplacesAnUnfinishedRecord) {
  io::StringOutput output;
  stream::Writer writer(output);
  writer.line(R"({"kind":"a"})");
  writer.fail(
      error_of([&] { writer.record("b", [](stream::JsonWriter&) { throw Error("why"); }); }));
  EXPECT_EQ(output.text(), "{\"kind\":\"a\"}\n{\"kind\":\"error\",\"message\":\"why\"}\n");
}

}  // namespace
}  // namespace profpipe::testing

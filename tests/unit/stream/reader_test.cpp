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

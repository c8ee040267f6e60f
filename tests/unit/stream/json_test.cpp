#include "stream/json.h"

#include <llvm/Support/ConvertUTF.h>

#include <random>

#include "stream/escape.h"
#include "support.h"

namespace profpipe::testing {
namespace {

uint64_t count_in(const std::string& number) {
  return stream::Parser().parse(concat("{\"n\":", number, "}")).root().require("n").count();
}

std::string json_string(std::string_view bytes) {
  stream::Buffer buffer;
  stream::append_quoted(buffer, bytes);
  return std::string(buffer);
}

TEST(Json, CountsAreExactOrSaturate) {
  EXPECT_EQ(count_in("18446744073709551614"), UINT64_MAX - 1);
  EXPECT_EQ(count_in("1e+17"), 100'000'000'000'000'000U);
  EXPECT_EQ(count_in("1.234567890123457e+18"), 1'234'567'890'123'457'000U);
  EXPECT_EQ(count_in("18446744073709552000"), UINT64_MAX);
  EXPECT_EQ(count_in("1e300"), UINT64_MAX);
  EXPECT_EQ(error_of([] { count_in("-1"); }), "expected a whole number from 0 in \"n\", found -1");
  EXPECT_EQ(error_of([] { count_in("1.5"); }),
            "expected a whole number from 0 in \"n\", found 1.5");
}

TEST(Json, AHashThatJqMayHaveRoundedIsRefused) {
  stream::Parser parser;
  const stream::Document document =
      parser.parse(R"({"a":"18446744073709551615","b":77,"c":14740650423002900000})");
  EXPECT_EQ(document.root().require("a").hash(), UINT64_MAX);
  EXPECT_EQ(document.root().require("b").hash(), 77U);
  EXPECT_THAT(error_of([&] { document.root().require("c").hash(); }), HasSubstr("in a string"));
}

TEST(Json, HashesOfEveryLengthAreExact) {
  const auto hash_in = [](const std::string& text) {
    return stream::Parser().parse(concat("{\"h\":\"", text, "\"}")).root().require("h").hash();
  };
  std::mt19937_64 random(1);
  for (int round = 0; round < 1000; ++round) {
    const uint64_t value = random() >> round % 64;
    ASSERT_EQ(hash_in(std::to_string(value)), value);
  }
  for (const char* bad : {"18446744073709551616", "1234567:901234567", "1234567890123456x", ""})
    EXPECT_THAT(error_of([&] { hash_in(bad); }), HasSubstr("a 64-bit number")) << bad;
}

TEST(Json, RefusesWhatRapidJsonLetsPass) {
  using namespace std::string_literals;
  stream::Parser parser;
  EXPECT_THAT(error_of([&] { parser.parse("{}\0{}"s); }),
              StartsWith("expected JSON, found '\\x00{}'"));
  EXPECT_EQ(error_of([&] { parser.parse("{\"a\":" + std::string(1'000'000, '[')); }),
            "nested deeper than the limit of 256 levels");
}

TEST(Json, TokensKeepTheirSpelling) {
  stream::Parser parser;
  const stream::Document document = parser.parse(R"({"a" : "\u0041\"\\", "b": 1.0, "c":""})");
  EXPECT_EQ(document.root().require("a").string(), "A\"\\");
  EXPECT_EQ(document.spelling(document.root().require("a").token()), R"("\u0041\"\\")");
  EXPECT_EQ(document.spelling(document.root().require("b").token()), "1.0");
  EXPECT_EQ(document.spelling(document.root().require("c").token()), R"("")");
}

TEST(Escape, LeavesOrdinaryTextAlone) {
  EXPECT_EQ(json_string("a<b>::é/\U0001f600"), "\"a<b>::é/\U0001f600\"");
}

TEST(Escape, AnyBytesComeBackThroughValidUtf8) {
  const std::vector<std::string> pieces = {
      "\xee", "\xbe", "\xbf", "\x80", "\xed\xa0", "\xf0\x9f", "\xc3",
      "\xff", "\"",   "\\",   "\n",   {'\0'},     "a",        "0123456789abcdef"};
  std::mt19937 random(1);
  stream::Parser parser;
  for (int round = 0; round < 5000; ++round) {
    std::string bytes;
    for (size_t n = random() % 8; n > 0; --n) bytes += pieces[random() % pieces.size()];
    const std::string line = concat("{\"s\":", json_string(bytes), "}");
    const auto* start = reinterpret_cast<const llvm::UTF8*>(line.data());
    ASSERT_TRUE(llvm::isLegalUTF8String(&start, start + line.size())) << line;
    const stream::Document document = parser.parse(line);
    ASSERT_EQ(document.root().require("s").string(), bytes);
    ASSERT_EQ(document.spelling(document.root().require("s").token()), json_string(bytes));
  }
}

}  // namespace
}  // namespace profpipe::testing

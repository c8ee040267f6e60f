#include "support/text.h"

#include "support.h"

namespace profpipe::testing {
namespace {

TEST(Text, ParsesOnlyAWholeNumberThatFits) {
  EXPECT_EQ(parse_number("18446744073709551615"), UINT64_MAX);
  for (const char* text : {"18446744073709551616", "", "-1", "+1", " 1", "1x", "1.0"})
    EXPECT_EQ(parse_number(text), std::nullopt) << text;
  EXPECT_EQ(parse_number<uint32_t>("4294967296"), std::nullopt);
}

TEST(Text, TrimsAndConsumes) {
  EXPECT_EQ(trim(" \t a b\r\n"), "a b");
  EXPECT_EQ(trim(" \n"), "");
  std::string_view text = "abc";
  EXPECT_FALSE(consume(text, "abcd"));
  EXPECT_TRUE(consume(text, "ab"));
  EXPECT_EQ(text, "c");
}

TEST(Text, FormatsNumbers) {
  EXPECT_EQ(with_commas(999), "999");
  EXPECT_EQ(with_commas(UINT64_MAX), "18,446,744,073,709,551,615");
  EXPECT_EQ(percent(1, 8), "12.5%");
  EXPECT_EQ(percent(0, 0), "0.0%");
}

}  // namespace
}  // namespace profpipe::testing

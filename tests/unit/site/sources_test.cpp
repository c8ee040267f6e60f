#include "site/sources.h"

#include "site/source_tree.h"
#include "support.h"

namespace profpipe::testing {
namespace {

using namespace site;

TEST(SiteSources, SearchesDirectoriesInOrderForARegularFile) {
  const SourceTree tree;
  for (const char* name : {"one/a.c", "two/a.c", "one/b.c/inner", "two/b.c"}) tree.add(name);
  const SourceOptions options{{tree.path("one"), tree.path("two")}, {}};
  EXPECT_EQ(find_source("a.c", options), tree.path("one/a.c"));
  EXPECT_EQ(find_source("b.c", options), tree.path("two/b.c"));
  EXPECT_EQ(find_source("c.c", options), std::nullopt);
}

TEST(SiteSources, AppliesTheLongestPrefixMapByWholeComponents) {
  const SourceTree tree;
  for (const char* name : {"short/lib/a.c", "long/a.c", "short/library/a.c"}) tree.add(name);
  const SourceOptions options{{},
                              {{"/build/lib", tree.path("long")}, {"/build", tree.path("short")}}};
  EXPECT_EQ(find_source("/build/lib/a.c", options), tree.path("long/a.c"));
  EXPECT_EQ(find_source("/build/library/a.c", options), tree.path("short/library/a.c"));
}

TEST(SiteSources, SplitsAPrefixMapAtTheFirstEqualsSign) {
  EXPECT_THAT(parse_prefix_map("a=b=c"), ::testing::Pair("a", "b=c"));
  EXPECT_THAT(parse_prefix_map("a="), ::testing::Pair("a", ""));
  EXPECT_EQ(error_of([] { parse_prefix_map("=b"); }), "expected OLD=NEW, found '=b'");
  EXPECT_THROW(parse_prefix_map("a"), UsageError);
}

TEST(SiteSources, RecognizesSystemPaths) {
  EXPECT_TRUE(is_system_path("/usr/include/stdio.h"));
  EXPECT_TRUE(is_system_path("/opt/gcc/include/c++/12/vector"));
  EXPECT_FALSE(is_system_path("/usr/src/app/main.c"));
  EXPECT_FALSE(is_system_path("include/app.h"));
}

TEST(SiteSources, PageNamesAreSafeAndDistinct) {
  EXPECT_THAT(page_name("../x/a b#.c"), ::testing::MatchesRegex(R"(a_b_\.c-[0-9a-f]{16}\.html)"));
  EXPECT_THAT(page_name("x/.hidden"), StartsWith("_.hidden-"));
  EXPECT_NE(page_name("x/a.c"), page_name("y/a.c"));
  EXPECT_LT(page_name(std::string(1000, 'a')).size(), 100U);
  EXPECT_TRUE(is_page_name(page_name("a.c")));
  EXPECT_FALSE(is_page_name("notes.html"));
}

}  // namespace
}  // namespace profpipe::testing

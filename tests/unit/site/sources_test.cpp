#include "site/sources.h"

#include "site/source_tree.h"
#include "support.h"

namespace profpipe::testing {
namespace {

using namespace site;

TEST(SiteSources, SearchesDirectoriesInOrderForARegularFile) {
  const SourceTree tree;
  for (const char* name : {"one/a.c", "two/a.c", "one/b.c/inner", "two/b.c"}) tree.add(name);
  const SourceOptions options{{tree.path("one"), tree.path("two")}};
  EXPECT_EQ(find_source("a.c", "", options).found, tree.path("one/a.c"));
  EXPECT_EQ(find_source("b.c", "", options).found, tree.path("two/b.c"));
  EXPECT_EQ(find_source("c.c", "", options).found, std::nullopt);
}

TEST(SiteSources, TheFullPathComesAfterTheUsersDirectories) {
  const SourceTree tree;
  for (const char* name : {"given/a.c", "built/a.c", "built/b.c"}) tree.add(name);
  const SourceOptions options{{tree.path("given")}};
  EXPECT_EQ(find_source("a.c", tree.path("built/a.c"), options).found, tree.path("given/a.c"));
  EXPECT_EQ(find_source("b.c", tree.path("built/b.c"), options).found, tree.path("built/b.c"));
  EXPECT_EQ(find_source("c.c", tree.path("built/c.c"), options).name, "c.c");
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

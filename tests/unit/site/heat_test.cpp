#include "site/heat.h"

#include <filesystem>

#include "site/source_tree.h"
#include "support.h"

namespace profpipe::testing {
namespace {

using namespace site;

TEST(SiteHeat, PathsOfOneFileShareTheirCounts) {
  const SourceTree tree;
  tree.add("src/a.c");
  tree.add("src/b.c");
  std::filesystem::create_directory_symlink("src", tree.path("link"));
  const SourceOptions options{{tree.path("src")}, {}};
  Heat heat(options);
  heat["a.c"][3] += 1;
  heat[tree.path("src/a.c")][3] += 10;
  heat[tree.path("link/a.c")][3] += 100;
  EXPECT_EQ(heat["a.c"], (Heat::Lines{{3, 111}}));
  EXPECT_THAT(heat["b.c"], IsEmpty());
}

TEST(SiteHeat, MissingFilesAreComparedLexically) {
  const SourceOptions options;
  Heat heat(options);
  EXPECT_TRUE(heat.empty());
  heat["missing/x/../a.c"][1] = 5;
  EXPECT_FALSE(heat.empty());
  EXPECT_EQ(heat["./missing/a.c"], (Heat::Lines{{1, 5}}));
  EXPECT_THAT(heat["missing/x/a.c"], IsEmpty());
}

}  // namespace
}  // namespace profpipe::testing

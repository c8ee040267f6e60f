#include "source/path.h"

#include <filesystem>

#include "site/source_tree.h"
#include "support.h"

namespace profpipe::testing {
namespace {

using namespace source;

TEST(SourcePath, DotsGoAsTextWhereNoLinkIs) {
  EXPECT_EQ(without_dots("./no-such/b/../c//d.h"), "no-such/c/d.h");
  EXPECT_EQ(without_dots("../../no-such/../a.h"), "../../a.h");
  EXPECT_EQ(without_dots("/../no-such/a..b"), "/no-such/a..b");
  EXPECT_EQ(without_dots("no-such/.."), ".");
}

TEST(SourcePath, DotsAfterALinkLeaveItsTarget) {
  const SourceTree tree;
  tree.add("usr/bin/clang");
  std::filesystem::create_directory_symlink("usr/bin", tree.path("bin"));
  EXPECT_THAT(without_dots(tree.path("bin") + "/../include/a.h"),
              ::testing::EndsWith("/usr/include/a.h"));
  EXPECT_EQ(without_dots(tree.path("bin") + "/./clang"), tree.path("bin/clang"));
}

TEST(SourcePath, WindowsPathsGetSlashesAndACapitalDrive) {
  EXPECT_EQ(normal_path(R"(c:\work\.\lib\..\a.c)"), "C:/work/a.c");
}

TEST(SourcePath, TheLongestPrefixOfWholeComponentsIsMapped) {
  PrefixMap map;
  for (const char* text : {"/build/lib=long", "/build=short", R"(c:\work=a=b)", "gone="})
    map.add(text);
  EXPECT_EQ(map("/build/lib/a.c"), "long/a.c");
  EXPECT_EQ(map("/build/library/a.c"), "short/library/a.c");
  EXPECT_EQ(map("C:/work/a.c"), "a=b/a.c");
  EXPECT_EQ(map("/build/lib"), "long");
  EXPECT_EQ(map("gone/a.c"), "a.c");
  EXPECT_EQ(map("/builder/a.c"), "/builder/a.c");
  EXPECT_EQ(error_of([&] { map.add("=b"); }), "expected OLD=NEW, found '=b'");
  EXPECT_THROW(map.add("a"), UsageError);
}

TEST(SourcePath, RecognizesSystemPaths) {
  EXPECT_TRUE(is_system_path("/usr/include/stdio.h"));
  EXPECT_TRUE(is_system_path("/opt/gcc/include/c++/12/vector"));
  EXPECT_TRUE(is_system_path("/home/u/.cargo/registry/src/index/dep-1.0/src/lib.rs"));
  EXPECT_TRUE(is_system_path("build/CMakeFiles/3.25.1/CompilerIdC/CMakeCCompilerId.c"));
  EXPECT_FALSE(is_system_path("/usr/src/app/main.c"));
  EXPECT_FALSE(is_system_path("include/app.h"));
}

}  // namespace
}  // namespace profpipe::testing

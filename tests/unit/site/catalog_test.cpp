#include "site/catalog.h"

#include <filesystem>

#include "site/source_tree.h"
#include "support.h"

namespace profpipe::testing {
namespace {

using namespace site;

TEST(SiteCatalog, PathsOfOneSourceAreOneFileUnderTheShortest) {
  const SourceTree tree;
  tree.add("src/a.c");
  tree.add("src/b.c");
  std::filesystem::create_directory_symlink("src", tree.path("link"));
  const SourceOptions options{{tree.path("src")}, {}};
  Catalog catalog(options);
  const int32_t file = catalog.add_file(tree.path("src/a.c"));
  EXPECT_EQ(catalog.add_file("a.c"), file);
  EXPECT_EQ(catalog.add_file(tree.path("link/a.c")), file);
  EXPECT_NE(catalog.add_file("b.c"), file);
  EXPECT_EQ(catalog.files()[file].path, "a.c");
}

TEST(SiteCatalog, MissingFilesAreComparedLexically) {
  const SourceOptions options;
  Catalog catalog(options);
  const int32_t file = catalog.add_file("missing/x/../a.c");
  EXPECT_EQ(catalog.add_file("./missing/a.c"), file);
  EXPECT_NE(catalog.add_file("missing/x/a.c"), file);
}

TEST(SiteCatalog, ALabelIsTheShortestEndThatTellsAFileApart) {
  const SourceOptions options;
  Catalog catalog(options);
  for (const char* path : {"/x/net/util.c", "/y/net/util.c", "x/db/util.c", "util.c", "x/myutil.c"})
    catalog.add_file(path);
  catalog.finish({}, [](const std::string&) {});
  std::vector<std::string> labels;
  for (const Catalog::File& file : catalog.files()) labels.push_back(file.label);
  EXPECT_THAT(labels, ::testing::ElementsAre("x/net/util.c", "y/net/util.c", "db/util.c", "util.c",
                                             "myutil.c"));
}

}  // namespace
}  // namespace profpipe::testing

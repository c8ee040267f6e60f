#include <filesystem>

#include "fuzz/targets.h"
#include "support.h"

namespace profpipe::testing {
namespace {

/// make runs this in the checkout.
TEST(Fuzz, InputsThatOnceFoundFaultsFindNone) {
  size_t count = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator("tests/data/fuzz")) {
    if (!file.is_regular_file() || file.path().filename() == ".gitattributes") continue;
    const fuzz::Target target = fuzz::targets().at(file.path().parent_path().filename());
    io::Input bytes(file.path());
    EXPECT_NO_THROW(target(bytes.read_all())) << file;
    ++count;
  }
  EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace profpipe::testing

#include "site/heat.h"

#include "support.h"

namespace profpipe::testing {
namespace {

using namespace site;

class SiteHeat : public ::testing::Test {
 protected:
  Place place(std::string_view file, uint32_t line) { return {catalog.add_file(file), line}; }

  const SourceOptions options;
  Catalog catalog{options};
  Heat heat{catalog};
};

TEST_F(SiteHeat, ALineIsSummedOverFunctionsAndKeptForEach) {
  heat.add(Unit::kSamples, {"f", "a.c", 3, {10, 4}});
  heat.add(Unit::kSamples, {"f", "./a.c", 3, {1}});
  heat.add(Unit::kSamples, {"g", "a.c", 3, {100}});
  EXPECT_EQ(heat.lines(Unit::kSamples), (Heat::Lines{{place("a.c", 3), {111, 4}}}));
  EXPECT_THAT(heat.find("f.llvm.123", place("a.c", 3)), ::testing::Pointee(site::Count{11, 4}));
  EXPECT_EQ(heat.find("f", place("a.c", 4)), nullptr);
  EXPECT_EQ(heat.find("h", place("a.c", 3)), nullptr);
}

TEST_F(SiteHeat, LineZeroIsNoLine) {
  EXPECT_FALSE(heat.add(Unit::kSamples, {"f", "a.c", 0, {5}}));
  EXPECT_THAT(heat.lines(Unit::kSamples), IsEmpty());
}

TEST_F(SiteHeat, UnitsAreNotMixedAndSamplesAreShownFirst) {
  heat.add(Unit::kExecutions, {"f", "a.c", 1, {7}});
  EXPECT_EQ(heat.shown_unit(), Unit::kExecutions);
  EXPECT_THAT(heat.find("f", place("a.c", 1)), ::testing::Pointee(site::Count{7}));
  heat.add(Unit::kSamples, {"f", "a.c", 1, {2}});
  EXPECT_EQ(heat.shown_unit(), Unit::kSamples);
  EXPECT_THAT(heat.find("f", place("a.c", 1)), ::testing::Pointee(site::Count{2}));
}

}  // namespace
}  // namespace profpipe::testing

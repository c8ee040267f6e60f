#include "merge/inputs.h"

#include "support.h"

namespace profpipe::merge {
namespace {

TEST(Inputs, AWeightEndsAtTheFirstComma) {
  const WeightedInput input = parse_weighted(" 3 , a,b.prof");
  EXPECT_EQ(input.weight, 3);
  EXPECT_EQ(input.path, "a,b.prof");
}

TEST(Inputs, AWeightIsAWholeNumberFromOne) {
  for (const std::string text : {"0,a", "-1,a", "1.5,a", "a", "2,"})
    EXPECT_THAT(testing::error_of([&] { parse_weighted(text); }),
                testing::StartsWith("expected W"));
}

}  // namespace
}  // namespace profpipe::merge

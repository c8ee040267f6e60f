#include "support/hash_index.h"

#include "support.h"

namespace profpipe::testing {
namespace {

TEST(HashIndex, FindsEveryElementThroughCollisionsAndGrowth) {
  const auto hash = [](uint32_t position) { return mix(position / 4, 0); };
  HashIndex index;
  const auto find = [&](uint32_t wanted) {
    return index.find(hash(wanted), [&](uint32_t position) { return position == wanted; });
  };
  for (uint32_t i = 0; i < 1001; ++i) index.insert(hash(i), i);
  for (uint32_t i = 0; i < 1001; ++i) ASSERT_EQ(find(i), i);
  EXPECT_EQ(find(1001), std::nullopt);
  index.clear();
  EXPECT_EQ(find(0), std::nullopt);
}

TEST(HashIndex, AnEmptySlotDoesNotMatchTheHashZero) {
  HashIndex index;
  index.insert(1, 0);
  EXPECT_EQ(index.find(0, [](uint32_t) { return true; }), std::nullopt);
}

}  // namespace
}  // namespace profpipe::testing

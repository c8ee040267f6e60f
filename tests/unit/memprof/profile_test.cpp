#include "memprof/profile.h"

#include <algorithm>

#include "memprof/contexts.h"
#include "support.h"

namespace profpipe::testing {
namespace {

using namespace memprof;

constexpr size_t field_named(std::string_view key) {
  return std::ranges::find(kFields, key, &Field::key) - kFields.begin();
}

constexpr size_t kMinSize = field_named("min_size");
constexpr size_t kMaxSize = field_named("max_size");

Context sized(uint64_t size) {
  Context context = not_cold("ab", size);
  context.counters.set(kMinSize, size);
  context.counters.set(kMaxSize, size);
  return context;
}

TEST(MemProfProfile, WeightsScaleSumsButNotExtremes) {
  Profile profile;
  profile.add(sized(10), 3);
  profile.add(sized(7), 1);
  ASSERT_EQ(profile.entries().size(), 1U);
  const Counters& sum = profile.entries()[0].counters;
  EXPECT_EQ(sum[kAllocCount], 4U);
  EXPECT_EQ(sum[kTotalSize], 37U);
  EXPECT_EQ(sum[kMinSize], 7U);
  EXPECT_EQ(sum[kMaxSize], 10U);
}

TEST(MemProfProfile, DropsAFieldThatOneRunLacks) {
  for (const Profile& profile :
       {profile_of({sized(10), not_cold("ab", 1)}), profile_of({not_cold("ab", 1), sized(10)})}) {
    EXPECT_FALSE(profile.entries().at(0).counters.has(kMaxSize));
    EXPECT_EQ(profile.entries().at(0).counters[kTotalSize], 11U);
  }
}

TEST(MemProfProfile, KeepsOrdinalsApartAndSortsThem) {
  const Profile profile = profile_of({cold("ab", 5, 1), cold("ab", 7, 0), cold("ab", 1, 1)});
  ASSERT_EQ(profile.entries().size(), 2U);
  EXPECT_EQ(profile.entries()[0].counters[kTotalSize], 7U);
  EXPECT_EQ(profile.entries()[1].counters[kTotalSize], 6U);
}

TEST(MemProfProfile, AFrameIsInlineIfAnyRunInlinedIt) {
  const Profile profile = profile_of({cold("Abc", 1), cold("aBc", 1), cold("abc", 1)});
  ASSERT_EQ(profile.entries().size(), 1U);
  EXPECT_EQ(stack_of(profile, 0), "ABc");
}

TEST(MemProfProfile, AbsorbsContextsCalleesAndOverflow) {
  const Stack call = cold("b", 0).stack;
  Profile other;
  other.add(cold("ab", UINT64_MAX), 2);
  other.add(Call{'b', call, {9, 3}});
  Profile profile;
  profile.add(Call{'b', call, {3, 5}});
  profile.absorb(other);
  Warnings warnings;
  profile.finish(warnings.warn);
  EXPECT_EQ(profile.entries().at(0).counters[kTotalSize], UINT64_MAX);
  ASSERT_EQ(profile.sorted_calls().size(), 1U);
  EXPECT_THAT(profile.sorted_calls()[0].callees, ElementsAre(3, 5, 9));
  EXPECT_THAT(warnings.seen, ElementsAre("a MemProf counter overflowed, and stays at 2^64-1"));
}

}  // namespace
}  // namespace profpipe::testing

#include "ctxprof/profile.h"

#include "ctxprof/nodes.h"
#include "support.h"

namespace profpipe::testing {
namespace {

using namespace ctxprof;

TEST(ContextualProfile, SumsEqualPathsAndReturnsThemInPreorder) {
  Profile profile;
  profile.add({root_node(9, {1}), root_node(1, {2, 3}), callee_node(1, 1, 5, {4}),
               callee_node(1, 0, 5, {6})},
              1);
  profile.add({root_node(1, {1, 1}), callee_node(0, 0, 5, {2}), callee_node(1, 0, 7, {3})}, 10);
  Warnings warnings;
  const Forest sum = profile.take_sorted(warnings.warn);
  EXPECT_THAT(paths_of(sum),
              ElementsAre("1: 12 13", "1@0/5: 26", "1@0/5@0/7: 30", "1@1/5: 4", "9: 1"));
  EXPECT_EQ(sum.at(0).root_entries, 12U);
  EXPECT_THAT(warnings.seen, IsEmpty());
  EXPECT_TRUE(profile.take_sorted(warnings.warn).empty());
}

TEST(ContextualProfile, KeepsCounterLayoutsAndRolesApart) {
  Node flat = root_node(1, {7});
  flat.role = Role::kFlat;
  Profile profile;
  profile.add({flat, root_node(1, {2, 3}), root_node(1, {5})}, 1);
  EXPECT_THAT(paths_of(profile.take_sorted(Warnings().warn)),
              ElementsAre("1: 5", "1: 2 3", "1: 7"));
}

TEST(ContextualProfile, AbsorbsCountersAndOverflow) {
  Profile other;
  other.add({root_node(1, {1, UINT64_MAX})}, 2);
  Profile profile;
  profile.add({root_node(1, {5, 0})}, 1);
  profile.absorb(other);
  Warnings warnings;
  EXPECT_THAT(profile.take_sorted(warnings.warn).at(0).counters, ElementsAre(7, UINT64_MAX));
  EXPECT_THAT(warnings.seen, ElementsAre("a contextual counter overflowed, and stays at 2^64-1"));
}

TEST(ContextualProfile, KeepsTheSmallestNameWithItsOwnDemangledName) {
  Labels labels;
  offer_label(labels, 1, "b", "b()");
  offer_label(labels, 1, "a", "");
  EXPECT_EQ(labels[1].demangled, "");
  offer_label(labels, 1, "a", "a(int)");
  offer_label(labels, 1, "c", "a()");
  EXPECT_EQ(labels[1].function, "a");
  EXPECT_EQ(labels[1].demangled, "a(int)");
}

}  // namespace
}  // namespace profpipe::testing

#include "ctxprof/counter_layouts.h"

#include "ctxprof/nodes.h"
#include "support.h"

namespace profpipe::testing {
namespace {

using namespace ctxprof;

using kind::OnConflict;

/// GUID 5 has two counters in the first input, and one in the second.
std::vector<Conflict> conflicts_with_weight(uint64_t second_weight) {
  CounterLayouts second;
  second.add({root_node(1, {1}), callee_node(0, 0, 5, {2})}, second_weight, {1, 0});
  CounterLayouts first;
  first.add({root_node(1, {1}), callee_node(0, 0, 5, {4, 0})}, 1, {0, 3});
  second.absorb(first);
  return second.conflicts();
}

std::vector<std::string> settled(uint64_t second_weight, OnConflict rule, const Warn& warn) {
  Forest forest = {root_node(1, {2}), callee_node(0, 0, 5, {2}), callee_node(1, 0, 6, {9}),
                   callee_node(0, 0, 5, {4, 0}), callee_node(3, 1, 7, {8})};
  settle_conflicts(forest, conflicts_with_weight(second_weight), rule, warn);
  return paths_of(forest);
}

TEST(CounterLayouts, ReportsEachLayoutWithItsWeightAndSource) {
  const auto report = [](OnConflict rule, const Warn& warn) {
    report_conflicts(conflicts_with_weight(3), rule, {{5, {"f", ""}}}, {"a", "b"}, warn);
  };
  Warnings warnings;
  report(OnConflict::kHeaviest, warnings.warn);
  EXPECT_THAT(warnings.seen, ElementsAre("GUID 5 ('f') has a conflict: 1 counter (6 entries, b) "
                                         "against 2 counters (4 entries, a:3)"));
  EXPECT_THROW(report(OnConflict::kFail, warnings.warn), CheckFailed);
}

TEST(CounterLayouts, TheHeaviestLayoutWinsAndTheOtherLosesItsSubtree) {
  Warnings warnings;
  EXPECT_THAT(settled(1, OnConflict::kHeaviest, warnings.warn),
              ElementsAre("1: 2", "1@0/5: 4 0", "1@0/5@1/7: 8"));
  EXPECT_THAT(
      warnings.seen,
      ElementsAre(
          "the heaviest shape stays in 1 conflict; set aside are 2 contexts with 11 entries"));
}

TEST(CounterLayouts, FewerCountersWinATie) {
  EXPECT_THAT(settled(2, OnConflict::kHeaviest, Warnings().warn),
              ElementsAre("1: 2", "1@0/5: 2", "1@0/5@0/6: 9"));
}

TEST(CounterLayouts, FirstMeansInputOrderAndNotOrderOfArrival) {
  EXPECT_THAT(settled(100, OnConflict::kFirst, Warnings().warn),
              ElementsAre("1: 2", "1@0/5: 4 0", "1@0/5@1/7: 8"));
}

}  // namespace
}  // namespace profpipe::testing

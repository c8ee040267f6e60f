#include "symbols/flow.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace profpipe::symbols {
namespace {

using testing::ElementsAre;

/// A loop around an if, with counters on the arm, the latch and the exit.
CounterLayout loop_with_branch() {
  return {.counters = 3,
          .blocks = {{.edges = {{1}}},
                     {.edges = {{2}, {3}}},
                     {.edges = {{3}}, .counter = 1},
                     {.edges = {{4}, {5}}},
                     {.edges = {{1}}, .counter = 0},
                     {.counter = 2}}};
}

TEST(SolveFlow, RecoversEveryBlockAndEdge) {
  const Flow flow = solve_flow(loop_with_branch(), std::vector<uint64_t>{90, 30, 10});
  EXPECT_THAT(flow.blocks, ElementsAre(10, 100, 30, 100, 90, 10));
  EXPECT_THAT(flow.edges[1], ElementsAre(30, 70));
}

TEST(SolveFlow, ANegativeDifferenceIsZero) {
  const Flow flow = solve_flow(loop_with_branch(), std::vector<uint64_t>{5, 30, 10});
  EXPECT_THAT(flow.edges[1], ElementsAre(30, 0));
}

}  // namespace
}  // namespace profpipe::symbols

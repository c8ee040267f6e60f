#include "sample/perf/timer/flow_graph.h"

#include "../fake_binary.h"

namespace profpipe::sample::perf {
namespace {

using enum Flow;
using Edge = FlowGraph::Edge;
using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::UnorderedElementsAre;

constexpr uint32_t kCaller = FlowGraph::kCaller;
constexpr uint32_t kDispatch = FlowGraph::kDispatch;

TEST(FlowGraph, BlocksEndAtBranchesButNotAtCallsAndLeaveOutPadding) {
  FakeBinary binary;
  const FlowGraph graph = build_flow_graph(
      binary.add(10, {{kCall, 90}, {kBranch, 14}, {kReturn}, {.is_padding = true}, {kJump, 80}}));
  EXPECT_THAT(graph.blocks, ElementsAre(FieldsAre(0, 2), FieldsAre(2, 3), FieldsAre(4, 5)));
  EXPECT_THAT(graph.edges, UnorderedElementsAre(Edge{kCaller, 0}, Edge{0, 1}, Edge{0, 2},
                                                Edge{1, kCaller}, Edge{2, kCaller, 80}));
}

TEST(FlowGraph, AnIndirectJumpReachesItsTableAndWhateverNothingElseDoes) {
  FakeBinary binary;
  BinaryFunction& function = binary.add(10, {{kIndirectJump}, {}, {kReturn}});
  function.table_targets = {12};
  EXPECT_THAT(build_flow_graph(function).edges,
              UnorderedElementsAre(Edge{kCaller, 0}, Edge{0, kDispatch}, Edge{kDispatch, 1},
                                   Edge{kDispatch, 2}, Edge{kDispatch, kCaller}, Edge{1, 2},
                                   Edge{2, kCaller}));
}

TEST(FlowGraph, ALandingPadIsEnteredFromOutside) {
  FakeBinary binary;
  EXPECT_THAT(
      build_flow_graph(binary.add(10, {{kReturn}, {kTrap}})).edges,
      UnorderedElementsAre(Edge{kCaller, 0}, Edge{0, kCaller}, Edge{kCaller, 1}, Edge{1, kCaller}));
}

}  // namespace
}  // namespace profpipe::sample::perf

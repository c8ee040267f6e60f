#include "match/instr/rounding.h"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "match/instr/calibration.h"

namespace profpipe::match {
namespace {

using Layout = symbols::CounterLayout;
using symbols::kNoIndex;

/// Makes graphs of nested branches and loops, with early exits and jumps into loops.
class RandomGraph {
 public:
  explicit RandomGraph(unsigned seed) : random_(seed) {
    add_block(kNoIndex);
    add_statements(kNoIndex, 4);
    follow(kNoIndex);
    for (uint32_t block = 0; block + 1 < layout.blocks.size(); ++block) {
      if (random_() % 8 == 0)
        link(block, block + 1 + random_() % (layout.blocks.size() - block - 1));
    }
    for (const Layout::Block& block : layout.blocks) {
      auto& own = probabilities.emplace_back();
      for (size_t i = 0; i < block.edges.size(); ++i)
        own.push_back(random_() % 3 == 0 ? 0 : random_() % 100);
    }
  }

  Layout layout;
  Probabilities probabilities;

 private:
  uint32_t last() const { return layout.blocks.size() - 1; }
  void link(uint32_t from, uint32_t to) { layout.blocks[from].edges.push_back({to}); }
  void add_block(uint32_t loop) { layout.blocks.push_back({.loop = loop}); }

  void follow(uint32_t loop) {
    add_block(loop);
    link(last() - 1, last());
  }

  void add_statements(uint32_t loop, int depth) {
    for (unsigned count = depth == 0 ? 0 : random_() % 4; count > 0; --count) {
      const uint32_t start = last();
      const bool is_loop = random_() % 2 == 0;
      const uint32_t inner = is_loop ? start + 1 : loop;
      follow(inner);
      if (is_loop) layout.blocks.back().outer_loop = loop;
      add_statements(inner, depth - 1);
      if (is_loop) link(last(), inner);
      follow(loop);
      if (!is_loop) link(start, last());
    }
  }

  std::mt19937 random_;
};

/// The entry, a loop of one block, and the exit.
Layout simple_loop() {
  return {.blocks = {{.edges = {{1}}}, {.edges = {{1, 500'000}, {2, 500'000}}, .loop = 1}, {}}};
}

TEST(RoundFlow, WhatEntersABlockLeavesIt) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    const RandomGraph graph(seed);
    const std::vector<Layout::Block>& blocks = graph.layout.blocks;
    const std::vector<Trips> trips(blocks.size(), Trips::near(1 + seed % 50));
    const uint64_t entries = seed % 2 == 0 ? 1 : 100'000;
    const symbols::Flow flow =
        round_flow(graph.layout, solve_frequencies(graph.layout, graph.probabilities, trips),
                   entries, 1'000'000'000);
    std::vector<uint64_t> arrived(blocks.size());
    arrived.front() = flow.entries();
    for (size_t block = 0; block < blocks.size(); ++block) {
      const auto& counts = flow.edges[block];
      for (size_t i = 0; i < counts.size(); ++i)
        arrived[blocks[block].edges[i].target] += counts[i];
      if (counts.empty()) continue;
      ASSERT_EQ(std::accumulate(counts.begin(), counts.end(), uint64_t{0}), flow.blocks[block]);
      ASSERT_LT(flow.blocks[block], uint64_t{1} << 60);
    }
    ASSERT_EQ(arrived, flow.blocks);
    ASSERT_GE(flow.entries(), entries);
  }
}

TEST(SolveFrequencies, ALoopRunsAsItsProbabilitiesImplyWithinItsBounds) {
  const std::vector<Trips> trips(3, {4, 20});
  const auto frequency = [&](double exit) {
    const Frequencies solved = solve_frequencies(simple_loop(), {{1}, {1 - exit, exit}, {}}, trips);
    EXPECT_NEAR(solved.blocks[2], 1, 0.01);
    return solved.blocks[1];
  };
  EXPECT_NEAR(frequency(0.1), 10, 0.1);
  EXPECT_NEAR(frequency(0.5), 4, 0.1);
  EXPECT_NEAR(frequency(0.001), 20, 0.1);
  EXPECT_NEAR(frequency(0), 20, 0.1);
}

TEST(SolveFrequencies, ALoopCanBeBoundedToOneTrip) {
  const std::vector<Trips> trips(3, {1, 1});
  const Frequencies solved = solve_frequencies(simple_loop(), {{1}, {0.9, 0.1}, {}}, trips);
  EXPECT_NEAR(solved.blocks[1], 1, 0.01);
  EXPECT_NEAR(solved.blocks[2], 1, 0.01);
}

TEST(SolveFrequencies, AnIrreducibleLoopDoesNotShortenTheLoopAroundIt) {
  const Layout layout = {.blocks = {{.edges = {{1}}},
                                    {.edges = {{2}, {3}}, .loop = 1},
                                    {.edges = {{3}}, .loop = 2, .outer_loop = 1},
                                    {.edges = {{2}, {4}}, .loop = 2},
                                    {.edges = {{1}, {5}}, .loop = 1},
                                    {}}};
  std::vector<Trips> trips(6);
  trips[1] = Trips::near(1000);
  const Frequencies solved =
      solve_frequencies(layout, {{1}, {0.9, 0.1}, {1}, {0.5, 0.5}, {0.999, 0.001}, {}}, trips);
  EXPECT_NEAR(solved.blocks[1], 1000, 1);
  EXPECT_NEAR(solved.blocks[5], 1, 0.01);
}

TEST(SolveFrequencies, ABranchFollowsTheBranchThatDecidesIt) {
  const Layout layout = {.blocks = {{.edges = {{1}, {2}}},
                                    {.edges = {{2}}},
                                    {.edges = {{3}, {4}}, .decisions = {{0, 2, 0}, {1, 2, 1}}},
                                    {},
                                    {}}};
  const Frequencies solved =
      solve_frequencies(layout, {{0.2, 0.8}, {1}, {0, 1}, {}, {}}, std::vector<Trips>(5));
  EXPECT_NEAR(solved.blocks[3], 0.8, 0.01);
}

TEST(Calibrate, ADoubtfulBranchTurnsTowardsCodeThatWasHot) {
  const Layout layout = {.blocks = {{.edges = {{1, 500'000}, {2, 500'000}}}, {.edges = {{2}}}, {}}};
  const std::vector<Landmark> landmarks = {{.blocks = {1}, .least = 0.8}};
  const auto frequency = [&](bool is_doubtful) {
    return calibrate({layout,
                      {{0, 1}, {1}, {}},
                      {{is_doubtful ? 0.05 : 0, 0}, {0}, {}},
                      std::vector<Trips>(3),
                      100,
                      {is_doubtful, false, false},
                      landmarks})
        .blocks[1];
  };
  EXPECT_GT(frequency(true), 0.7);
  EXPECT_EQ(frequency(false), 0);
}

TEST(Calibrate, NoLoopExceedsTheCeiling) {
  const Frequencies solved = calibrate({simple_loop(),
                                        {{1}, {1, 0}, {}},
                                        {{0}, {0, 0}, {}},
                                        std::vector(3, Trips::near(1000)),
                                        50,
                                        std::vector<bool>(3),
                                        {}});
  EXPECT_NEAR(solved.blocks[1], 50, 1);
}

}  // namespace
}  // namespace profpipe::match

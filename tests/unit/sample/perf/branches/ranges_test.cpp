#include "sample/perf/branches/ranges.h"

#include "../fake_binary.h"

namespace profpipe::sample::perf {
namespace {

using enum Flow;
using ::testing::ElementsAre;

TEST(Ranges, AnInstructionRanOnceForEachPossibleRangeOverIt) {
  FakeBinary binary;
  binary.add(10, {{}, {kBranch, 14}, {kCall, 90}, {}, {}, {kReturn}});
  AddressCounts counts;
  counts.traces[{kOutside, 10, 11}] = 5;
  counts.traces[{kOutside, 10, 12}] = 2;
  counts.traces[{11, 14, 15}] = 5;
  counts.traces[{11, 14, kOutside}] = 1;
  counts.traces[{kOutside, 10, 15}] = 30;  // This range passes the call.
  counts.traces[{kOutside, 13, 11}] = 40;  // This one runs backwards.
  counts.traces[{kOutside, 90, 91}] = 50;  // This one is in no function.

  BranchCounts taken = split_traces(counts);
  keep_possible(taken, binary);
  EXPECT_EQ(taken.impossible_ranges, 70);
  const Executions executions = count_executions(taken, binary);
  EXPECT_THAT(executions.functions.at(0).counts, ElementsAre(7, 7, 2, 0, 5, 5));
  EXPECT_EQ(executions.branches,
            (PairCounts{{{11, 14}, 6}, {{kOutside, 10}, 37}, {{kOutside, 13}, 40}}));
}

}  // namespace
}  // namespace profpipe::sample::perf

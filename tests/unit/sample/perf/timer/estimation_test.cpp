#include "sample/perf/timer/estimation.h"

#include <random>

#include "../fake_binary.h"

namespace profpipe::sample::perf {
namespace {

using enum Flow;

class Estimation : public ::testing::Test {
 protected:
  /// Gives samples to consecutive instructions.
  void hit(uint64_t address, const std::vector<uint64_t>& samples) {
    for (const uint64_t count : samples) {
      if (count > 0) counts.hits[address] = {count, count * Hits::kUnitWeight};
      ++address;
    }
  }

  void estimate() { executions = estimate_executions(counts, binary).executions; }

  double count_at(uint64_t address) const {
    for (const auto& [function, values] : executions.functions) {
      if (const auto index = function->find(address)) return values[*index];
    }
    return -1;
  }

  FakeBinary binary;
  AddressCounts counts;
  Executions executions;
};

TEST_F(Estimation, TheArmsOfABranchShareWhatEntersIt) {
  binary.add(10, {{}, {kBranch, 14}, {}, {kJump, 16}, {}, {}, {}, {kReturn}});
  hit(10, {400, 400, 300, 300, 100, 100, 400, 400});
  estimate();
  EXPECT_NEAR(count_at(12) / count_at(10), 0.75, 0.03);
  EXPECT_NEAR(count_at(14) / count_at(10), 0.25, 0.03);
  EXPECT_NEAR(count_at(16) / count_at(10), 1, 0.001);
}

TEST_F(Estimation, ABlockThatMustHaveRunIsCountedAndOneThatNeedNotIsZero) {
  binary.add(10, {{}, {}, {kJump, 13}, {kBranch, 17}, {}, {}, {kReturn}, {}, {}, {}, {kReturn}});
  hit(10, {50, 50, 50, 0, 50, 50, 50});
  estimate();
  EXPECT_NEAR(count_at(13) / count_at(10), 1, 0.001);
  EXPECT_EQ(count_at(17), 0);
}

TEST_F(Estimation, AMispredictedBranchDoesNotMakeItsTargetHot) {
  binary.add(10, {{}, {}, {}, {kBranch, 10}, {}, {}, {}, {kBranch, 14}, {kReturn}});
  hit(10, {100, 100, 100, 100, 4000, 100, 100, 100, 1});
  estimate();
  EXPECT_LT(count_at(14) / count_at(10), 3);  // The mean of its samples is 11 times as high.
}

TEST_F(Estimation, ACalleeIsEnteredAsOftenAsItIsCalled) {
  binary.add(10, {{}, {kCall, 30}, {kCall, 90}, {kBranch, 10}, {kReturn}});
  binary.add(30, {{}, {kJump, 40}});
  binary.add(40, {{}, {kReturn}});
  hit(10, {100, 100, 100, 100});
  hit(30, {30, 30});
  hit(40, {60, 60});
  estimate();
  const double calls = count_at(10);
  EXPECT_NEAR(count_at(30) / calls, 1, 0.01);
  EXPECT_NEAR(count_at(40) / calls, 1, 0.01);
  EXPECT_EQ(executions.branches.at({11, 30}), calls);
  EXPECT_EQ(executions.branches.at({12, 90}), calls);
  EXPECT_NEAR(executions.branches.at({31, 40}) / calls, 1, 0.01);
  EXPECT_GT(executions.branches.at({kOutside, 10}), 0);
}

TEST_F(Estimation, AnyGraphGivesBoundedCountsAndKeepsEverySampledBlock) {
  constexpr uint64_t kSize = 40;
  std::mt19937 random(1);
  for (uint64_t start = 0; start < 50 * kSize; start += kSize) {
    std::vector<Op> code(kSize);
    for (Op& op : code) {
      if (random() % 3 == 0) op.flow = static_cast<Flow>(random() % 7);
      if (op.flow == kBranch || op.flow == kJump) op.target = start + random() % kSize;
      if (op.flow == kCall) op.target = random() % 50 * kSize;
    }
    binary.add(start, code);
    for (int i = 0; i < 10; ++i) hit(start + random() % kSize, {1 + random() % 100});
  }
  estimate();
  for (const auto& [address, hits] : counts.hits) {
    EXPECT_GT(count_at(address), 0) << address;
    EXPECT_LT(count_at(address), 1e9) << address;
  }
}

}  // namespace
}  // namespace profpipe::sample::perf

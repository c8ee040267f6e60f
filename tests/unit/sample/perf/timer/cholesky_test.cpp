#include "sample/perf/timer/cholesky.h"

#include <gmock/gmock.h>

#include <random>

namespace profpipe::sample::perf {
namespace {

TEST(SparseCholesky, SolvesOneRandomSystemAfterAnother) {
  constexpr uint32_t kSize = 60;
  std::mt19937 random(1);
  std::vector<std::pair<uint32_t, uint32_t>> pairs;
  std::vector<std::vector<uint32_t>> neighbors(kSize);
  while (pairs.size() < 2 * kSize) {
    const uint32_t i = random() % kSize;
    const uint32_t j = (i + 1 + random() % (kSize - 1)) % kSize;
    pairs.emplace_back(i, j);
    neighbors[i].push_back(j);
    neighbors[j].push_back(i);
  }
  SparseCholesky system(neighbors, std::vector<bool>(kSize));
  for (int round = 0; round < 3; ++round) {
    std::vector<double> solution(kSize);
    for (double& value : solution) value = random() % 100;
    std::vector<double> values = solution;
    for (uint32_t i = 0; i < kSize; ++i) system.add(i, i, 1);
    for (const auto& [i, j] : pairs) {
      const double weight = 1 + random() % 9;
      system.add(i, i, weight);
      system.add(j, j, weight);
      system.add(i, j, -weight);
      values[i] += weight * (solution[i] - solution[j]);
      values[j] += weight * (solution[j] - solution[i]);
    }
    system.solve(values);
    EXPECT_THAT(values, ::testing::Pointwise(::testing::DoubleNear(1e-9), solution));
  }
}

TEST(SparseCholesky, AnEquationMayRepeatAnother) {
  SparseCholesky system({{1}, {0}}, {false, false});
  system.add(0, 0, 2);
  system.add(1, 1, 2);
  system.add(0, 1, -2);
  std::vector<double> values = {6, -6};
  system.solve(values);
  EXPECT_DOUBLE_EQ(values[0] - values[1], 3);
}

}  // namespace
}  // namespace profpipe::sample::perf

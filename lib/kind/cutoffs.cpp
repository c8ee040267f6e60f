#include "kind/cutoffs.h"

#include <boost/sort/spreadsort/integer_sort.hpp>

#include <array>

namespace profpipe::kind {

std::vector<Cutoff> cutoffs_of(std::vector<uint64_t>& counts, uint64_t total) {
  constexpr std::array<uint32_t, 16> kShares = {
      10'000,  100'000, 200'000, 300'000, 400'000, 500'000, 600'000, 700'000,
      800'000, 900'000, 950'000, 990'000, 999'000, 999'900, 999'990, 999'999};
  constexpr uint32_t kWhole = 1'000'000;
  boost::sort::spreadsort::integer_sort(counts.begin(), counts.end());
  std::vector<Cutoff> cutoffs;
  uint64_t sum = 0;
  uint64_t last = 0;
  auto next = counts.rbegin();
  for (const uint32_t share : kShares) {
    const auto wanted = static_cast<uint64_t>(static_cast<__uint128_t>(total) * share / kWhole);
    while (sum < wanted && next != counts.rend()) {
      for (last = *next; next != counts.rend() && *next == last; ++next) sum += last;
    }
    cutoffs.push_back({share, last, static_cast<uint64_t>(next - counts.rbegin())});
  }
  return cutoffs;
}

}  // namespace profpipe::kind

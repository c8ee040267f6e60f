#include "sample/perf/timer/cholesky.h"

#include <algorithm>
#include <queue>
#include <utility>

#include "support/sort_unique.h"

namespace profpipe::sample::perf {
namespace {

/// Eliminating an unknown costs the square of its degree.
constexpr size_t kMaxOptionalDegree = 48;

/// A pivot that has shrunk by this factor is rounding error, and its equation repeats others.
constexpr double kLeastPivot = 1e-13;

}  // namespace

SparseCholesky::SparseCholesky(std::vector<std::vector<uint32_t>> neighbors,
                               const std::vector<bool>& is_optional)
    : positions_(neighbors.size(), kFixed) {
  choose_order(neighbors, is_optional);
  diagonal_.resize(order_.size());
  starts_.push_back(0);
  for (const uint32_t unknown : order_) {
    for (const uint32_t neighbor : neighbors[unknown]) {
      if (positions_[neighbor] != kFixed) entries_.push_back({positions_[neighbor], 0});
    }
    starts_.push_back(entries_.size());
    std::ranges::sort(column(positions_[unknown]), {}, &Entry::row);
  }
}

/// Leaves each unknown with the neighbors that it had when it was eliminated.
void SparseCholesky::choose_order(std::vector<std::vector<uint32_t>>& neighbors,
                                  const std::vector<bool>& is_optional) {
  using Candidate = std::pair<uint32_t, uint32_t>;  // A degree, which may be stale, and an unknown.
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue;
  for (uint32_t i = 0; i < neighbors.size(); ++i) {
    sort_unique(neighbors[i]);
    queue.emplace(neighbors[i].size(), i);
  }
  std::vector<bool> is_done(neighbors.size());
  std::vector<uint32_t> merged;
  while (!queue.empty()) {
    const auto [degree, pivot] = queue.top();
    queue.pop();
    if (is_done[pivot] || degree != neighbors[pivot].size()) continue;
    is_done[pivot] = true;
    const bool is_fixed = is_optional[pivot] && degree > kMaxOptionalDegree;
    if (!is_fixed) {
      positions_[pivot] = order_.size();
      order_.push_back(pivot);
    }
    for (const uint32_t other : neighbors[pivot]) {
      std::vector<uint32_t>& list = neighbors[other];
      const size_t old_degree = list.size();
      if (!is_fixed) {
        merged.clear();
        std::ranges::set_union(list, neighbors[pivot], std::back_inserter(merged));
        merged.erase(std::ranges::lower_bound(merged, other));
        list = merged;
      }
      list.erase(std::ranges::lower_bound(list, pivot));
      if (list.size() != old_degree) queue.emplace(list.size(), other);
    }
  }
}

void SparseCholesky::add(uint32_t i, uint32_t j, double value) {
  const auto [first, second] = std::minmax(positions_[i], positions_[j]);
  if (second == kFixed) return;
  if (first == second) {
    diagonal_[first] += value;
  } else {
    std::ranges::lower_bound(column(first), second, {}, &Entry::row)->value += value;
  }
}

void SparseCholesky::factor() {
  const std::vector<double> original = diagonal_;
  for (uint32_t k = 0; k < order_.size(); ++k) {
    const double inverse = diagonal_[k] > kLeastPivot * original[k] ? 1 / diagonal_[k] : 0;
    diagonal_[k] = inverse;
    const std::span<Entry> entries = column(k);
    for (size_t a = 0; a < entries.size(); ++a) {
      const double factor = entries[a].value * inverse;
      diagonal_[entries[a].row] -= factor * entries[a].value;
      // Elimination made the neighbors a clique, so this column has every row that is looked for.
      auto target = column(entries[a].row).begin();
      for (const Entry& below : entries.subspan(a + 1)) {
        while (target->row != below.row) ++target;
        target->value -= factor * below.value;
      }
      entries[a].value = factor;
    }
  }
}

void SparseCholesky::solve(std::span<double> values) {
  factor();
  std::vector<double> work(order_.size());
  for (uint32_t k = 0; k < order_.size(); ++k) {
    work[k] += values[order_[k]];
    for (const Entry& entry : column(k)) work[entry.row] -= entry.value * work[k];
  }
  std::ranges::fill(values, 0);
  for (uint32_t k = order_.size(); k-- > 0;) {
    work[k] *= std::exchange(diagonal_[k], 0);
    for (Entry& entry : column(k)) work[k] -= std::exchange(entry.value, 0) * work[entry.row];
    values[order_[k]] = work[k];
  }
}

}  // namespace profpipe::sample::perf

// Solves sparse, symmetric, positive semidefinite systems that share one pattern of nonzeros.
//
// Unknowns are eliminated in the order of least degree. Control-flow graphs are nearly trees, so
// their factors stay sparse and the work is close to linear. A call graph can be dense, so the
// caller may mark unknowns as optional, and those that would be dear to eliminate are fixed at 0.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace profpipe::sample::perf {

class SparseCholesky {
 public:
  /// `neighbors[i]` lists the other unknowns that share a nonzero with unknown i.
  SparseCholesky(std::vector<std::vector<uint32_t>> neighbors,
                 const std::vector<bool>& is_optional);

  /// Adds to the entry (i, j) of the matrix and to its mirror image.
  void add(uint32_t i, uint32_t j, double value);

  /// Replaces the right-hand side by the solution, and resets the matrix to zero.
  void solve(std::span<double> values);

 private:
  static constexpr uint32_t kFixed = UINT32_MAX;

  struct Entry {
    uint32_t row;
    double value;
  };

  std::span<Entry> column(uint32_t position) {
    return std::span(entries_).subspan(starts_[position],
                                       starts_[position + 1] - starts_[position]);
  }

  void choose_order(std::vector<std::vector<uint32_t>>& neighbors,
                    const std::vector<bool>& is_optional);
  void factor();

  std::vector<uint32_t> order_;      // The unknowns, in the order of their elimination.
  std::vector<uint32_t> positions_;  // The inverse of that, or kFixed.

  // The lower triangle, by position. Factoring turns it into L, and the diagonal into 1/D.
  std::vector<double> diagonal_;
  std::vector<size_t> starts_;
  std::vector<Entry> entries_;
};

}  // namespace profpipe::sample::perf

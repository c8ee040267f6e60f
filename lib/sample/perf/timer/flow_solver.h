// Finds the flows that best explain the samples, among those that are conserved.
//
// If a flow x takes `cost` samples a unit and has drawn `samples`, its Poisson log-likelihood is
// samples * log(x) - cost * x. The sum of these is concave and the conservation laws are linear, so
// Newton's method finds the maximum. This is a primal-dual interior-point method in which the
// samples take the place of the barrier.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sample/perf/timer/cholesky.h"

namespace profpipe::sample::perf {

class FlowSolver {
 public:
  /// A flow's share in a law, which says that the sum of such shares is zero.
  struct Term {
    uint32_t law;
    float coefficient;
  };

  struct Evidence {
    double samples = 0;  // It must be positive.
    double cost = 0;
  };

  /// An optional law may be ignored if it would make the system slow to solve.
  uint32_t add_law(bool is_optional = false);

  /// Adds a flow with a positive first guess, and returns its index. Terms may repeat a law.
  uint32_t add_flow(std::span<const Term> terms, double guess);

  /// Takes one Newton step, given the evidence for each flow. That may change between steps, but no
  /// law or flow may be added after the first.
  void step(std::span<const Evidence> evidence);

  std::span<const double> flows() const { return flows_; }

 private:
  std::span<const Term> terms_of(size_t flow) const {
    return std::span(terms_).subspan(starts_[flow], starts_[flow + 1] - starts_[flow]);
  }

  void start(std::span<const Evidence> evidence);

  std::vector<bool> is_optional_;
  std::vector<Term> terms_;
  std::vector<size_t> starts_ = {0};
  std::vector<double> flows_;
  std::vector<double> reduced_costs_;  // At the maximum, each is its flow's samples over the flow.
  std::optional<SparseCholesky> system_;
};

}  // namespace profpipe::sample::perf

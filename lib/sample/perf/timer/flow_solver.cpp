#include "sample/perf/timer/flow_solver.h"

#include <algorithm>

namespace profpipe::sample::perf {
namespace {

/// Keeps a value positive and finite. Each is limited on its own, because one step length for all
/// would let the worst block of a large program hold back every other.
double limited(double next, double current) {
  constexpr double kMaxFactor = 5;
  return std::max(current / kMaxFactor, std::min(next, current * kMaxFactor));
}

}  // namespace

uint32_t FlowSolver::add_law(bool is_optional) {
  is_optional_.push_back(is_optional);
  return is_optional_.size() - 1;
}

uint32_t FlowSolver::add_flow(std::span<const Term> terms, double guess) {
  std::vector<Term> sorted(terms.begin(), terms.end());
  std::ranges::sort(sorted, {}, &Term::law);
  for (const Term& term : sorted) {
    if (terms_.size() > starts_.back() && terms_.back().law == term.law) {
      terms_.back().coefficient += term.coefficient;
    } else {
      terms_.push_back(term);
    }
  }
  starts_.push_back(terms_.size());
  flows_.push_back(guess);
  return flows_.size() - 1;
}

void FlowSolver::start(std::span<const Evidence> evidence) {
  std::vector<std::vector<uint32_t>> neighbors(is_optional_.size());
  for (size_t flow = 0; flow < flows_.size(); ++flow) {
    reduced_costs_.push_back(evidence[flow].samples / flows_[flow]);
    for (const Term& a : terms_of(flow)) {
      for (const Term& b : terms_of(flow)) {
        if (a.law != b.law) neighbors[a.law].push_back(b.law);
      }
    }
  }
  system_.emplace(std::move(neighbors), is_optional_);
}

// With the laws as a matrix A and their multipliers as y, the maximum has Ax = 0, reduced costs
// z = cost - A'y, and xz = samples. Linearizing the last gives the next x as
// samples/z + x - (x/z)(cost - A'y), and putting that into the first gives a system for y.
void FlowSolver::step(std::span<const Evidence> evidence) {
  if (!system_) start(evidence);
  std::vector<double> multipliers(is_optional_.size());
  const auto next_flow = [&](size_t flow, double next_reduced_cost) {
    return flows_[flow] +
           (evidence[flow].samples - flows_[flow] * next_reduced_cost) / reduced_costs_[flow];
  };
  for (size_t flow = 0; flow < flows_.size(); ++flow) {
    const double slope = flows_[flow] / reduced_costs_[flow];
    const double unconstrained = next_flow(flow, evidence[flow].cost);
    const std::span<const Term> terms = terms_of(flow);
    for (size_t i = 0; i < terms.size(); ++i) {
      multipliers[terms[i].law] -= terms[i].coefficient * unconstrained;
      for (const Term& other : terms.first(i + 1))
        system_->add(terms[i].law, other.law, slope * terms[i].coefficient * other.coefficient);
    }
  }
  system_->solve(multipliers);
  for (size_t flow = 0; flow < flows_.size(); ++flow) {
    double reduced_cost = evidence[flow].cost;
    for (const Term& term : terms_of(flow))
      reduced_cost -= term.coefficient * multipliers[term.law];
    flows_[flow] = limited(next_flow(flow, reduced_cost), flows_[flow]);
    reduced_costs_[flow] = limited(reduced_cost, reduced_costs_[flow]);
  }
}

}  // namespace profpipe::sample::perf

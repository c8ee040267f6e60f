#include "sample/perf/timer/cost_model.h"

namespace profpipe::sample::perf {
namespace {

// These stand for the opcode before the first instruction of a block.
constexpr uint16_t kAfterBranch = UINT16_MAX;
constexpr uint16_t kAfterCall = UINT16_MAX - 1;

}  // namespace

uint32_t CostModel::factor_of(uint32_t role, uint16_t opcode) {
  const auto [known, is_new] = factor_indexes_.try_emplace(role << 16 | opcode, factors_.size());
  if (is_new) factors_.push_back(1);
  return known->second;
}

void CostModel::add_block(uint32_t flow, bool is_entry, std::span<const Instruction> code,
                          std::span<const double> samples) {
  uint16_t previous = is_entry ? kAfterCall : kAfterBranch;
  for (size_t i = 0; i < code.size(); ++i) {
    observations_.push_back(
        {.flow = flow,
         .samples = static_cast<float>(samples[i]),
         .trust = i == 0 ? static_cast<float>(tuning_.first_instruction_trust) : 1,
         .factors = {factor_of(0, previous), factor_of(1, code[i].opcode)}});
    previous = code[i].opcode;
  }
}

double CostModel::cost_of(const Observation& observation) const {
  return factors_[observation.factors[0]] * factors_[observation.factors[1]];
}

// More samples measure an instruction's time ever more exactly, but not its count, because its true
// cost is unknown. The weight therefore caps what one instruction can say.
double CostModel::weight_of(const Observation& observation, double expected) const {
  return observation.trust /
         (1 + tuning_.dispersion * expected + tuning_.stall_discount * observation.samples);
}

void CostModel::learn(std::span<const double> flows) {
  for (const size_t role : {0, 1}) {
    std::vector<FlowSolver::Evidence> totals(factors_.size(),
                                             {tuning_.cost_prior, tuning_.cost_prior});
    for (const Observation& observation : observations_) {
      const uint32_t factor = observation.factors[role];
      const double expected = flows[observation.flow] * cost_of(observation);
      const double weight = weight_of(observation, expected);
      totals[factor].samples += weight * observation.samples;
      totals[factor].cost += weight * expected / factors_[factor];
    }
    for (const auto& [key, factor] : factor_indexes_) {
      if (key >> 16 == role) factors_[factor] = totals[factor].samples / totals[factor].cost;
    }
  }
}

void CostModel::weigh(std::span<const double> flows,
                      std::span<FlowSolver::Evidence> evidence) const {
  for (const Observation& observation : observations_) {
    const double cost = cost_of(observation);
    const double weight = weight_of(observation, flows[observation.flow] * cost);
    evidence[observation.flow].samples += weight * observation.samples;
    evidence[observation.flow].cost += weight * cost;
  }
}

}  // namespace profpipe::sample::perf

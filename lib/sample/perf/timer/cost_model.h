// Says how many samples an instruction draws each time it runs, and how far to believe them.
//
// That depends on the processor. An interrupt usually lands on the instruction after a slow one,
// and never between two that were fused. So no table of latencies is built in. The instructions of
// a block run equally often, which lets the recording itself show what each opcode costs, both as
// the sampled instruction and as the one before it.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "sample/perf/binary.h"
#include "sample/perf/timer/flow_solver.h"
#include "sample/perf/timer/tuning.h"

namespace profpipe::sample::perf {

class CostModel {
 public:
  explicit CostModel(const Tuning& tuning) : tuning_(tuning) {}

  /// Adds the instructions of a block, whose count is the flow with the index `flow`, and their
  /// samples. `is_entry` says whether calls lead to the block.
  void add_block(uint32_t flow, bool is_entry, std::span<const Instruction> code,
                 std::span<const double> samples);

  /// Brings the costs of the opcodes closer to what the samples show, given these flows.
  void learn(std::span<const double> flows);

  /// Adds what each instruction says to the evidence for its flow.
  void weigh(std::span<const double> flows, std::span<FlowSolver::Evidence> evidence) const;

 private:
  struct Observation {
    uint32_t flow;
    float samples;
    float trust;
    std::array<uint32_t, 2> factors;  // The cost is the product of these entries of `factors_`.
  };

  uint32_t factor_of(uint32_t role, uint16_t opcode);
  double cost_of(const Observation& observation) const;
  double weight_of(const Observation& observation, double expected) const;

  const Tuning& tuning_;
  std::vector<Observation> observations_;
  llvm::DenseMap<uint32_t, uint32_t> factor_indexes_;
  std::vector<double> factors_;
};

}  // namespace profpipe::sample::perf

// The parameters of the estimation from timer samples. They were tuned on recordings of two
// programs, which profpipe(7) names, and each lies on a wide plateau of their scores.
#pragma once

#include <cstdint>

namespace profpipe::sample::perf {

struct Tuning {
  /// The relative variance of an instruction's true cost around that of its opcode. A higher value
  /// gives hot and cold instructions a more equal say, and so wastes the precision of the hot ones.
  double dispersion = 4;

  /// How fast an instruction loses its say as its own samples grow. A higher value ignores cache
  /// misses better, but biases the counts downwards where samples are few.
  double stall_discount = 0.6;

  /// The say of a block's first instruction. Its samples are mostly the price of a mispredicted
  /// branch, but a block may have no other instruction.
  double first_instruction_trust = 0.08;

  /// The weighted samples that it takes to move an opcode's cost halfway from the average.
  double cost_prior = 20;

  /// The loss of log-likelihood if no known call accounts for a function's entries. A higher value
  /// ties callers to callees more firmly, and is wrong for a function that pointers also reach.
  double unknown_caller_penalty = 3;

  /// The fraction of a sample that every flow is given, at the start and at the end, to keep it
  /// positive. Less is more exact and converges more slowly.
  double initial_smoothing = 0.3;
  double smoothing = 0.001;

  /// A block without samples counts zero if its flow is below this multiple of the smoothing.
  double least_flow = 10;

  unsigned iterations = 30;

  /// The count of a block whose instructions drew one sample each. It is high so that rounding
  /// loses nothing.
  double counts_per_sample = 1000;

  /// An estimate is trusted if it rests on this many samples, in all and per block that has any.
  uint64_t least_samples = 1000;
  uint64_t least_samples_per_block = 3;
};

}  // namespace profpipe::sample::perf

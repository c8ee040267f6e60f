// Estimates how often instructions ran from samples that measure time.
//
// A block's samples are its count times the time that it takes, and that time is unknown: stalls
// make it vary tenfold between blocks of one size. But counts obey laws that times do not. What
// enters a block leaves it, and a function is entered as often as it is called. So the counts of
// all sampled functions are fitted together, as the flow that obeys those laws and explains the
// samples best. This also gives counts to the short blocks that drew no sample.
#pragma once

#include <cstdint>

#include "sample/perf/executions.h"
#include "sample/perf/timer/tuning.h"

namespace profpipe::sample::perf {

struct Estimate {
  /// The counts are in proportion to executions, on a scale that grows with the number of samples.
  Executions executions;

  /// How many samples code of this size needs before the estimate can be trusted.
  uint64_t samples_wanted = 0;
};

Estimate estimate_executions(const AddressCounts& counts, Binary& binary,
                             const Tuning& tuning = {});

}  // namespace profpipe::sample::perf

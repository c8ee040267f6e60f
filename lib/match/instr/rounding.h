// Rounds frequencies to whole counts that form a consistent flow.
//
// clang derives most counts by subtracting counters, so counters that were rounded one by one would
// give negative counts to rare edges, or large ones to edges that never run.
#pragma once

#include "match/instr/frequencies.h"
#include "symbols/flow.h"

namespace profpipe::match {

/// In the result, what enters a block leaves it, unless no exit can be reached from there. Loops
/// are cut short at `ceiling`. The entry count can exceed `entries` by the errors of rounding.
symbols::Flow round_flow(const symbols::CounterLayout& layout, const Frequencies& frequencies,
                         uint64_t entries, uint64_t ceiling);

}  // namespace profpipe::match

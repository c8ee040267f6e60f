// Counts executions from branch records, by llvm-profgen's rules. Between the target of one taken
// branch and the source of the next lies a range, each instruction of which ran once.
#pragma once

#include "sample/perf/executions.h"

namespace profpipe::sample::perf {

struct BranchCounts {
  PairCounts ranges;  // By the first and the last instruction.
  PairCounts branches;
  uint64_t impossible_ranges = 0;
};

/// Separates traces into ranges and branches, of which only a branch's source may be outside.
BranchCounts split_traces(const AddressCounts& counts);

/// Drops the addresses at which no instruction starts, and the ranges that cannot have run because
/// they pass a call, a return or a jump. Some processors record such ranges.
void keep_possible(BranchCounts& counts, Binary& binary);

/// The counts must have been through keep_possible().
Executions count_executions(const BranchCounts& counts, Binary& binary);

}  // namespace profpipe::sample::perf

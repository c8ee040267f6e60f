// How often the instructions of a binary ran, as branch records show or as timer samples suggest.
#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "sample/perf/binary.h"

namespace profpipe::sample::perf {

/// Counts by a pair of addresses, which are the ends of a range or of a branch.
using PairCounts = std::map<std::pair<uint64_t, uint64_t>, uint64_t>;

struct Executions {
  struct OfFunction {
    const BinaryFunction* function = nullptr;
    std::vector<uint64_t> counts;  // One for each instruction.
  };

  /// The functions that were seen to run.
  std::vector<OfFunction> functions;

  /// Taken branches, of which only calls matter. A source may be kOutside.
  PairCounts branches;
};

}  // namespace profpipe::sample::perf

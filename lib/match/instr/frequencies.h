// Turns the probabilities of edges into how often each block runs for one entry of its function.
//
// This is the method of Wu and Larus, which solves loops from the inside out. Here each loop's trip
// count is also kept within given bounds, by making its exits more or less likely.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <span>
#include <vector>

#include "match/instr/tuning.h"
#include "symbols/counter_layout.h"

namespace profpipe::match {

/// For each block, the probability of each of its edges.
using Probabilities = std::vector<llvm::SmallVector<double, 2>>;

/// Bounds on how often a loop's header runs each time that the loop is entered.
struct Trips {
  double least = 1;
  double most = kInstrTuning.loops.max_new_trips;
  double header = 0;  // The frequency that the header should have, or 0 if that is unknown.

  static Trips near(double old_trips) {
    return {std::max(1.0, old_trips * kInstrTuning.loops.min_of_old_trips),
            old_trips * kInstrTuning.loops.max_of_old_trips};
  }
};

struct Frequencies {
  Probabilities probabilities;  // Those of each block add up to 1.
  std::vector<double> blocks;
  std::vector<double> repeated;  // The part of a block's frequency that comes from back edges.
};

/// `trips` has an element for each block, which matters if that is the header of a loop.
Frequencies solve_frequencies(const symbols::CounterLayout& layout, Probabilities probabilities,
                              std::span<const Trips> trips);

}  // namespace profpipe::match

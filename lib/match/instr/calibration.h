// Corrects doubtful branch probabilities by what is known of the counts behind them.
//
// Probabilities multiply, so one wrong guess near the entry can make a whole function cold. But
// code that was hot is probably still hot, and a function that seldom ran is still seldom called.
// Each round finds how far such landmarks are from their bounds, and turns the doubtful branches
// that lead to them by that factor, as in iterative proportional fitting.
#pragma once

#include <cmath>

#include "match/instr/frequencies.h"

namespace profpipe::match {

/// Blocks whose frequencies should add up to something within bounds.
struct Landmark {
  std::vector<uint32_t> blocks = {};
  double least = 0;
  double most = INFINITY;
};

struct CalibrationProblem {
  const symbols::CounterLayout& layout;
  Probabilities probabilities;
  Probabilities floors;  // The least that each may become.
  std::vector<Trips> trips;
  double ceiling;  // Loops are shortened until no header's frequency exceeds this.
  const std::vector<bool>& is_doubtful;  // For each block, whether its edges may be changed.
  std::span<const Landmark> landmarks;
};

Frequencies calibrate(CalibrationProblem problem);

}  // namespace profpipe::match

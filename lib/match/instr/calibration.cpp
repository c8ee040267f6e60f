#include "match/instr/calibration.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <optional>

namespace profpipe::match {
namespace {

constexpr const auto& kCalibration = kInstrTuning.calibration;

/// For each block of a landmark that is out of bounds, the factor that it is short by. A block that
/// runs too often is held back, whatever else it holds.
std::vector<std::optional<double>> shortfalls(std::span<const Landmark> landmarks,
                                              std::span<const double> frequencies) {
  std::vector<std::optional<double>> factors(frequencies.size());
  for (const Landmark& landmark : landmarks) {
    double sum = 0;
    for (const uint32_t block : landmark.blocks) sum += frequencies[block];
    const double wanted = std::min(std::max(sum, landmark.least), landmark.most);
    if (wanted == sum) continue;
    const double factor =
        std::clamp(wanted / sum, 1 / kCalibration.max_step, kCalibration.max_step);
    for (const uint32_t block : landmark.blocks) {
      const double known = factors[block].value_or(factor);
      factors[block] =
          std::min(known, factor) < 1 ? std::min(known, factor) : std::max(known, factor);
    }
  }
  return factors;
}

/// Returns whether any probability has changed.
bool turn_branches(CalibrationProblem& problem, std::span<const std::optional<double>> factors) {
  bool has_changed = false;
  std::vector<double> pulls(factors.size(), 1);  // How much more flow each block asks for.
  for (uint32_t block = factors.size(); block-- > 0;) {
    const auto& edges = problem.layout.blocks[block].edges;
    auto& probabilities = problem.probabilities[block];
    const auto pull_of = [&](const auto& edge) {
      return edge.target > block ? pulls[edge.target] : 1;
    };
    double mean = edges.empty() ? 1 : 0;
    for (const auto& [edge, probability] : llvm::zip(edges, probabilities))
      mean += probability * pull_of(edge);
    if (mean == 0) mean = 1;
    pulls[block] = factors[block].value_or(mean);
    if (!problem.is_doubtful[block]) continue;
    for (const auto& [edge, probability] : llvm::zip(edges, probabilities)) {
      has_changed |= std::abs(pull_of(edge) / mean - 1) > kCalibration.tolerance;
      probability *= pull_of(edge) / mean;
    }
  }
  return has_changed;
}

/// Each outcome of a doubtful branch keeps a least probability, unless the compiler itself thinks
/// less of it, as of a call that does not return.
void hedge(CalibrationProblem& problem) {
  for (size_t block = 0; block < problem.probabilities.size(); ++block) {
    if (!problem.is_doubtful[block]) continue;
    auto& probabilities = problem.probabilities[block];
    const double least =
        2 * kCalibration.min_probability / static_cast<double>(probabilities.size());
    double sum = 0;
    for (const auto& [edge, probability] :
         llvm::zip(problem.layout.blocks[block].edges, probabilities)) {
      const double estimate = edge.probability / double{symbols::CounterLayout::kCertain};
      probability = std::max(probability, std::min(least, estimate));
      sum += probability;
    }
    for (double& probability : probabilities) probability /= sum > 0 ? sum : 1;
  }
}

/// Shortens the outermost loops that exceed the ceiling, and returns whether there were any.
bool shorten_loops(CalibrationProblem& problem, const Frequencies& frequencies) {
  const auto is_excessive = [&](uint32_t header) {
    return header != symbols::kNoIndex &&
           frequencies.blocks[header] > problem.ceiling * (1 + kCalibration.tolerance);
  };
  bool has_changed = false;
  for (uint32_t header = 0; header < frequencies.blocks.size(); ++header) {
    const auto& block = problem.layout.blocks[header];
    if (block.loop != header || !is_excessive(header) || is_excessive(block.outer_loop)) continue;
    const double entries = frequencies.blocks[header] - frequencies.repeated[header];
    Trips& trips = problem.trips[header];
    trips.most = std::clamp(problem.ceiling / entries, 1.0, trips.most);
    trips.least = std::min(trips.least, trips.most);
    has_changed = true;
  }
  return has_changed;
}

}  // namespace

Frequencies calibrate(CalibrationProblem problem) {
  const std::vector<Trips> bounds = problem.trips;
  for (int round = 0;; ++round) {
    hedge(problem);
    problem.trips = bounds;
    Frequencies frequencies =
        solve_frequencies(problem.layout, problem.probabilities, problem.trips);
    for (int step = 0; step < kInstrTuning.loops.rounds && shorten_loops(problem, frequencies);
         ++step)
      frequencies = solve_frequencies(problem.layout, problem.probabilities, problem.trips);
    if (round == kCalibration.rounds ||
        !turn_branches(problem, shortfalls(problem.landmarks, frequencies.blocks)))
      return frequencies;
  }
}

}  // namespace profpipe::match

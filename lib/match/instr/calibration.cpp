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

/// Guesses must not lead to code that never ran, so the edges to it lose their probability and
/// their floor. A block is as cold as that code if it leads nowhere else.
void avoid_cold_code(CalibrationProblem& problem) {
  std::vector<bool> is_cold(problem.layout.blocks.size());
  for (const Landmark& landmark : problem.landmarks) {
    for (const uint32_t block : landmark.blocks)
      is_cold[block] = is_cold[block] || landmark.most == 0;
  }
  for (size_t block = is_cold.size(); block-- > 0;) {
    const auto& edges = problem.layout.blocks[block].edges;
    const auto is_cold_edge = [&](const auto& edge) { return is_cold[edge.target]; };
    if (!edges.empty() && llvm::all_of(edges, is_cold_edge)) is_cold[block] = true;
    if (is_cold[block] || !problem.is_doubtful[block]) continue;
    for (size_t i = 0; i < edges.size(); ++i) {
      if (is_cold_edge(edges[i])) problem.probabilities[block][i] = problem.floors[block][i] = 0;
    }
  }
}

void raise_to_floors(CalibrationProblem& problem) {
  for (const auto& [probabilities, floors] : llvm::zip(problem.probabilities, problem.floors)) {
    double sum = 0;
    for (const auto& [probability, floor] : llvm::zip(probabilities, floors)) {
      probability = std::max(probability, floor);
      sum += probability;
    }
    for (double& probability : probabilities) probability /= sum > 0 ? sum : 1;
  }
}

/// The frequency that a loop's header should have instead of its present one, if that is far above
/// the ceiling or far below what it was.
std::optional<double> corrected_frequency(const CalibrationProblem& problem,
                                          const Frequencies& frequencies, uint32_t header) {
  const double frequency = frequencies.blocks[header];
  if (frequency > problem.ceiling * (1 + kCalibration.tolerance)) return problem.ceiling;
  const double wanted = std::min(problem.trips[header].header, problem.ceiling);
  if (frequencies.repeated[header] > 0 && frequency < kCalibration.min_of_old_loop * wanted)
    return wanted;
  return std::nullopt;
}

/// Changes the trips of the outermost loops that need it, and returns whether there were any.
bool correct_loops(CalibrationProblem& problem, const Frequencies& frequencies) {
  std::vector<bool> is_changing(frequencies.blocks.size());  // The loop, or one around it.
  for (uint32_t header = 0; header < is_changing.size(); ++header) {
    const auto& block = problem.layout.blocks[header];
    if (block.loop != header) continue;
    is_changing[header] = block.outer_loop != symbols::kNoIndex && is_changing[block.outer_loop];
    const std::optional<double> wanted = corrected_frequency(problem, frequencies, header);
    if (!wanted || is_changing[header]) continue;
    const double entries = frequencies.blocks[header] - frequencies.repeated[header];
    Trips& trips = problem.trips[header];
    const double count =
        std::clamp(*wanted / entries, 1.0, trips.most * kInstrTuning.loops.max_lengthening);
    trips = {.least = count, .most = count};
    is_changing[header] = true;
  }
  return llvm::is_contained(is_changing, true);
}

}  // namespace

Frequencies calibrate(CalibrationProblem problem) {
  avoid_cold_code(problem);
  const std::vector<Trips> bounds = problem.trips;
  for (int round = 0;; ++round) {
    raise_to_floors(problem);
    problem.trips = bounds;
    Frequencies frequencies =
        solve_frequencies(problem.layout, problem.probabilities, problem.trips);
    for (int step = 0; step < kInstrTuning.loops.rounds && correct_loops(problem, frequencies);
         ++step)
      frequencies = solve_frequencies(problem.layout, problem.probabilities, problem.trips);
    if (round == kCalibration.rounds ||
        !turn_branches(problem, shortfalls(problem.landmarks, frequencies.blocks)))
      return frequencies;
  }
}

}  // namespace profpipe::match

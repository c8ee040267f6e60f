#include "match/instr/frequencies.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace profpipe::match {
namespace {

using symbols::kNoIndex;
using Layout = symbols::CounterLayout;

constexpr const auto& kLoops = kInstrTuning.loops;

/// Relative errors below this are not worth another round.
constexpr double kTolerance = 1e-3;

/// Keeps the frequencies of deeply nested loops finite.
constexpr double kMaxFrequency = 1e18;

void normalize(std::span<double> probabilities) {
  const double sum = std::accumulate(probabilities.begin(), probabilities.end(), 0.0);
  for (double& probability : probabilities)
    probability = sum > 0 ? probability / sum : 1 / static_cast<double>(probabilities.size());
}

class Solver {
 public:
  Solver(const Layout& layout, Probabilities probabilities)
      : blocks_(layout.blocks),
        result_{std::move(probabilities), std::vector<double>(blocks_.size()),
                std::vector<double>(blocks_.size())},
        members_(blocks_.size()),
        trips_(blocks_.size(), 1),
        is_forced_(blocks_.size()),
        is_scaled_(blocks_.size()),
        current_loop_(blocks_.size(), kNoIndex),
        returned_(blocks_.size()),
        extra_(blocks_.size()) {
    for (auto& edges : result_.probabilities) normalize(edges);
    list_members();
  }

  Frequencies solve(std::span<const Trips> bounds) && {
    for (uint32_t header = blocks_.size(); header-- > 0;) {
      if (!members_[header].empty()) solve_loop(header, bounds[header]);
    }
    std::vector<uint32_t> all(blocks_.size());
    std::iota(all.begin(), all.end(), 0);
    for (int round = 0; round < kLoops.rounds; ++round) {
      propagate(all, /*is_loop=*/false);
      if (!account_for_side_entries()) break;
    }
    return std::move(result_);
  }

 private:
  void list_members() {
    std::vector<uint32_t> depths(blocks_.size());
    std::vector<uint32_t> solved(blocks_.size(),
                                 kNoIndex);  // For a header, the loop that it joins.
    for (uint32_t block = 0; block < blocks_.size(); ++block) {
      const uint32_t loop = blocks_[block].loop;
      if (loop == kNoIndex) continue;
      if (loop == block) {
        const uint32_t outer = blocks_[block].outer_loop;
        depths[block] = outer == kNoIndex ? 1 : depths[outer] + 1;
        solved[block] = depths[block] <= kLoops.max_depth ? block : solved[outer];
        is_forced_[block] = solved[block] != block;
      }
      for (uint32_t header = solved[loop]; header != kNoIndex; header = blocks_[header].outer_loop)
        members_[header].push_back(block);
    }
  }

  /// Sends a flow of 1 from the first of `members` through the others, which are in order. Returns
  /// how much of it leaves them.
  double propagate(std::span<const uint32_t> members, bool is_loop) {
    const uint32_t first = members.front();
    std::vector<double>& frequencies = result_.blocks;
    for (const uint32_t block : members) {
      frequencies[block] = returned_[block] = 0;
      current_loop_[block] = first;
    }
    frequencies[first] = 1;
    double exits = 0;
    for (const uint32_t block : members) {
      const double forward = frequencies[block];
      if (block != first || !is_loop)
        frequencies[block] = std::min(kMaxFrequency, (forward + extra_[block]) * trips_[block]);
      result_.repeated[block] = frequencies[block] - forward;
      if (!is_scaled_[block]) follow_decisions(block, first);
      for (size_t i = 0; i < blocks_[block].edges.size(); ++i) {
        const uint32_t target = blocks_[block].edges[i].target;
        const double flow = frequencies[block] * result_.probabilities[block][i];
        if (current_loop_[target] != first) {
          exits += flow;
        } else {
          (target > block ? frequencies : returned_)[target] += flow;
        }
      }
    }
    return exits;
  }

  /// Gives a block the probabilities that the flow into it implies, if all of that is in the loop
  /// that starts at `first`.
  void follow_decisions(uint32_t block, uint32_t first) {
    if (blocks_[block].decisions.empty()) return;
    llvm::SmallVector<double, 2> flows(blocks_[block].edges.size());
    for (const auto& [from, to, edge] : blocks_[block].decisions) {
      if (current_loop_[from] != first) return;
      for (size_t i = 0; i < blocks_[from].edges.size(); ++i) {
        if (blocks_[from].edges[i].target == to)
          flows[edge] += result_.blocks[from] * result_.probabilities[from][i];
      }
    }
    if (std::ranges::max(flows) == 0) return;
    normalize(flows);
    result_.probabilities[block] = std::move(flows);
  }

  /// Multiplies the odds of the edges that leave a loop from outside its inner loops. If none has
  /// any, `seed` is first added to each.
  void scale_exits(uint32_t header, double factor, double seed) {
    for (const uint32_t block : members_[header]) {
      if (blocks_[block].loop != header) continue;
      auto& probabilities = result_.probabilities[block];
      for (size_t i = 0; i < probabilities.size(); ++i) {
        const Layout::Edge& edge = blocks_[block].edges[i];
        if (current_loop_[edge.target] == header) continue;
        is_scaled_[block] = true;
        probabilities[i] = probabilities[i] * factor + seed * edge.probability / Layout::kCertain;
      }
      normalize(probabilities);
    }
  }

  void solve_loop(uint32_t header, Trips bounds) {
    for (int round = 0;; ++round) {
      const double exits = propagate(members_[header], /*is_loop=*/true);
      // Inner loops lose flow if they are forced or irreducible. That must not count as leaving,
      // since a loss of 1% would limit this loop to 100 trips.
      const double leaving = returned_[header] == 0 ? 1 : exits / (exits + returned_[header]);
      const double wanted = std::clamp(leaving, 1 / bounds.most, 1 / bounds.least);
      if (std::abs(leaving - wanted) <= kTolerance * wanted || round == kLoops.rounds ||
          returned_[header] == 0) {
        // Too few trips are only inexact, but far too many could outweigh the whole profile.
        is_forced_[header] = leaving * kLoops.max_excess < wanted;
        trips_[header] = 1 / (is_forced_[header] ? wanted : leaving);
        return;
      }
      if (leaving < kTolerance * wanted) {
        scale_exits(header, 1, wanted);
      } else {
        scale_exits(header,
                    wanted / std::max(1 - wanted, kTolerance / 10) * (1 - leaving) / leaving, 0);
      }
    }
  }

  /// An irreducible loop is also entered past its header, so more returns there than its trips
  /// account for. This adds the difference, and returns whether there was any.
  bool account_for_side_entries() {
    bool has_changed = false;
    for (uint32_t block = 0; block < blocks_.size(); ++block) {
      const double missing = returned_[block] - result_.repeated[block];
      if (is_forced_[block] || missing * trips_[block] <= kTolerance * returned_[block]) continue;
      extra_[block] += missing;
      has_changed = true;
    }
    return has_changed;
  }

  const std::vector<Layout::Block>& blocks_;
  Frequencies result_;

  // All of these are indexed by block.
  std::vector<std::vector<uint32_t>> members_;  // Of the loop, including those of inner loops.
  std::vector<double> trips_;
  std::vector<bool> is_forced_;         // The loop has fewer trips than its probabilities imply.
  std::vector<bool> is_scaled_;         // Its probabilities were changed to bound a loop.
  std::vector<uint32_t> current_loop_;  // The first block of the last propagation through it.
  std::vector<double> returned_;        // What came back to it in that propagation.
  std::vector<double> extra_;
};

}  // namespace

Frequencies solve_frequencies(const Layout& layout, Probabilities probabilities,
                              std::span<const Trips> trips) {
  return Solver(layout, std::move(probabilities)).solve(trips);
}

}  // namespace profpipe::match

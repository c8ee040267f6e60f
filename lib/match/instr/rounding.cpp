#include "match/instr/rounding.h"

#include <algorithm>
#include <cmath>
#include <queue>

namespace profpipe::match {
namespace {

using Layout = symbols::CounterLayout;

/// Counts stay far enough below 2^63 for their sums and differences.
constexpr uint64_t kMaxCount = uint64_t{1} << 53;

class Rounder {
 public:
  Rounder(const Layout& layout, const Frequencies& frequencies)
      : blocks_(layout.blocks),
        frequencies_(frequencies),
        incoming_(blocks_.size()),
        surplus_(blocks_.size()) {
    flow_.blocks.resize(blocks_.size());
    for (uint32_t block = 0; block < blocks_.size(); ++block) {
      flow_.edges.emplace_back(blocks_[block].edges.size());
      for (uint32_t i = 0; i < blocks_[block].edges.size(); ++i) {
        incoming_[blocks_[block].edges[i].target].push_back(
            {frequencies.blocks[block] * frequencies.probabilities[block][i], block, i});
      }
    }
  }

  symbols::Flow round(uint64_t entries, uint64_t ceiling) && {
    distribute(entries, ceiling);
    fill_deficits();
    drain_surpluses();
    return std::move(flow_);
  }

 private:
  struct Edge {
    double frequency;
    uint32_t from;
    uint32_t index;

    auto operator<=>(const Edge&) const = default;
  };

  /// Divides each block's count among its edges. A loop's header has to assume what will return to
  /// it, so only headers are left out of balance.
  void distribute(uint64_t entries, uint64_t ceiling) {
    surplus_.front() = static_cast<int64_t>(entries);
    for (uint32_t block = 0; block < blocks_.size(); ++block) {
      const auto arrived = static_cast<double>(surplus_[block]);
      const double room = std::max(0.0, static_cast<double>(ceiling) - arrived);
      const int64_t repeats = std::llround(
          std::clamp(frequencies_.repeated[block] * static_cast<double>(entries), 0.0, room));
      // A loop that repeats must be entered, even if rounding sent nothing its way.
      const int64_t count = std::max<int64_t>(surplus_[block], repeats > 0 ? 1 : 0) + repeats;
      flow_.blocks[block] = count;
      surplus_[block] -= count;

      const auto& probabilities = frequencies_.probabilities[block];
      const auto likeliest = std::ranges::max_element(probabilities) - probabilities.begin();
      long double share = 0;
      int64_t given = 0;
      for (uint32_t i = 0; i < probabilities.size(); ++i) {
        if (i == likeliest) continue;
        share += probabilities[i];
        const int64_t sum = std::min<int64_t>(count, std::llround(share * count));
        send(block, i, sum - given);
        given = sum;
      }
      if (!probabilities.empty()) send(block, likeliest, count - given);
    }
  }

  void send(uint32_t block, uint32_t edge, int64_t count) {
    flow_.edges[block][edge] += count;
    surplus_[blocks_[block].edges[edge].target] += count;
  }

  /// Makes a block run `count` more times, and leave by one edge.
  void pass_through(const Edge& edge, int64_t count) {
    flow_.blocks[edge.from] += count;
    surplus_[edge.from] -= count;
    send(edge.from, edge.index, count);
  }

  /// A block that ran more often than it was reached draws the rest from the entry, along the most
  /// frequent forward edges.
  void fill_deficits() {
    for (uint32_t block = blocks_.size(); block-- > 1;) {
      const Edge* best = nullptr;
      for (const Edge& edge : incoming_[block]) {
        if (edge.from < block && (best == nullptr || *best < edge)) best = &edge;
      }
      if (best != nullptr && surplus_[block] < 0) pass_through(*best, -surplus_[block]);
    }
  }

  /// A block that was reached more often than it ran sends the rest to an exit, along a spanning
  /// tree of the most frequent edges.
  void drain_surpluses() {
    std::priority_queue<Edge> frontier;
    for (uint32_t block = 0; block < blocks_.size(); ++block) {
      if (blocks_[block].edges.empty())
        frontier.push({frequencies_.blocks[block], block, symbols::kNoIndex});
    }
    std::vector<Edge> tree;
    std::vector<bool> is_in_tree(blocks_.size());
    while (!frontier.empty()) {
      const Edge edge = frontier.top();
      frontier.pop();
      if (is_in_tree[edge.from]) continue;
      is_in_tree[edge.from] = true;
      tree.push_back(edge);
      for (const Edge& next : incoming_[edge.from]) frontier.push(next);
    }
    for (size_t i = tree.size(); i-- > 0;) {
      const int64_t surplus = surplus_[tree[i].from];
      if (surplus <= 0) continue;
      if (tree[i].index == symbols::kNoIndex) {
        flow_.blocks[tree[i].from] += surplus;
      } else {
        pass_through(tree[i], surplus);
      }
    }
  }

  const std::vector<Layout::Block>& blocks_;
  const Frequencies& frequencies_;
  std::vector<std::vector<Edge>> incoming_;
  std::vector<int64_t> surplus_;  // What has reached each block, less how often it ran.
  symbols::Flow flow_;
};

}  // namespace

symbols::Flow round_flow(const Layout& layout, const Frequencies& frequencies, uint64_t entries,
                         uint64_t ceiling) {
  return Rounder(layout, frequencies)
      .round(std::min(entries, kMaxCount), std::min(ceiling, kMaxCount));
}

}  // namespace profpipe::match

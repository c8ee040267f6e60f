#include "symbols/flow.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <optional>

namespace profpipe::symbols {
namespace {

class Solver {
 public:
  Solver(const CounterLayout& layout, std::span<const uint64_t> counters)
      : nodes_(layout.blocks.size()) {
    for (uint32_t from = 0; from < nodes_.size(); ++from) {
      const CounterLayout::Block& block = layout.blocks[from];
      if (block.counter != kNoIndex) nodes_[from].count = counters[block.counter];
      for (const CounterLayout::Edge& edge : block.edges) {
        nodes_[from].out.add(edges_.size());
        nodes_[edge.target].in.add(edges_.size());
        edges_.push_back({from, edge.target});
      }
      pending_.push_back(from);
    }
  }

  Flow solve() && {
    propagate();
    // A critical edge that cannot be split has no place for its counter, and counts as 0.
    for (const bool only_critical : {true, false}) {
      for (Edge& edge : edges_) {
        const bool is_critical =
            nodes_[edge.from].out.edges.size() > 1 && nodes_[edge.to].in.edges.size() > 1;
        if (edge.count || (only_critical && !is_critical)) continue;
        set(edge, 0);
        propagate();
      }
    }
    Flow flow;
    for (const Node& node : nodes_) {
      flow.blocks.push_back(node.count.value_or(0));
      flow.edges.emplace_back();
      for (const uint32_t edge : node.out.edges) flow.edges.back().push_back(*edges_[edge].count);
    }
    return flow;
  }

 private:
  struct Edge {
    uint32_t from;
    uint32_t to;
    std::optional<uint64_t> count = {};
  };

  /// The edges that enter a block, or those that leave it.
  struct Side {
    llvm::SmallVector<uint32_t, 2> edges;
    uint32_t unknown = 0;
    uint64_t known_sum = 0;

    void add(uint32_t edge) {
      edges.push_back(edge);
      ++unknown;
    }
  };

  struct Node {
    std::optional<uint64_t> count;
    Side in;
    Side out;
  };

  void set(Edge& edge, uint64_t count) {
    edge.count = count;
    for (Side* side : {&nodes_[edge.from].out, &nodes_[edge.to].in}) {
      --side->unknown;
      side->known_sum = llvm::SaturatingAdd(side->known_sum, count);
    }
    pending_.insert(pending_.end(), {edge.from, edge.to});
  }

  void propagate() {
    while (!pending_.empty()) {
      Node& node = nodes_[pending_.back()];
      pending_.pop_back();
      for (const Side* side : {&node.out, &node.in}) {
        if (!node.count && side->unknown == 0 && !side->edges.empty()) node.count = side->known_sum;
      }
      for (const Side* side : {&node.out, &node.in}) {
        if (!node.count || side->unknown != 1) continue;
        const uint32_t last =
            *std::ranges::find_if(side->edges, [&](uint32_t edge) { return !edges_[edge].count; });
        set(edges_[last], *node.count - std::min(*node.count, side->known_sum));
      }
    }
  }

  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
  std::vector<uint32_t> pending_;
};

}  // namespace

Flow solve_flow(const CounterLayout& layout, std::span<const uint64_t> counters) {
  return Solver(layout, counters).solve();
}

}  // namespace profpipe::symbols

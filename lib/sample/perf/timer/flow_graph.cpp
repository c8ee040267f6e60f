#include "sample/perf/timer/flow_graph.h"

namespace profpipe::sample::perf {
namespace {

bool is_direct_branch(const Instruction& instruction) {
  return instruction.flow == Flow::kBranch || instruction.flow == Flow::kJump;
}

class GraphBuilder {
 public:
  explicit GraphBuilder(const BinaryFunction& function)
      : function_(function), code_(function.instructions) {}

  FlowGraph build() {
    find_blocks();
    is_reached_.resize(graph_.blocks.size());
    for (uint32_t block = 0; block < graph_.blocks.size(); ++block) add_successors(block);
    add_entries();
    return std::move(graph_);
  }

 private:
  /// Whether control can pass from an instruction to the next one in the list.
  bool falls_through(uint32_t index) const {
    const Instruction& instruction = code_[index];
    const uint64_t next = instruction.address + instruction.size;
    const bool goes_on = instruction.flow == Flow::kNext || instruction.flow == Flow::kBranch ||
                         instruction.flow == Flow::kCall;
    return goes_on && index + 1 < code_.size() && code_[index + 1].address == next;
  }

  void find_blocks() {
    std::vector<bool> is_target(code_.size());
    const auto mark = [&](uint64_t address) {
      if (const std::optional<uint32_t> index = function_.find(address)) is_target[*index] = true;
    };
    for (const BinaryFunction::Part& part : function_.parts) mark(part.begin);
    for (const uint64_t address : function_.table_targets) mark(address);
    for (const Instruction& instruction : code_) {
      if (is_direct_branch(instruction)) mark(instruction.target);
    }

    bool is_live = false;  // Whether the instruction before can run and fall through.
    for (uint32_t i = 0; i < code_.size(); ++i) {
      if (!is_live && !is_target[i] && code_[i].is_padding) continue;
      if (!is_live || is_target[i] || code_[i - 1].flow == Flow::kBranch)
        graph_.blocks.push_back({i, i});
      ++graph_.blocks.back().end;
      is_live = falls_through(i);
    }
  }

  std::optional<uint32_t> block_at(uint64_t address) const {
    const std::optional<uint32_t> index = function_.find(address);
    if (!index) return std::nullopt;
    return std::ranges::lower_bound(graph_.blocks, *index, {}, &FlowGraph::Block::begin) -
           graph_.blocks.begin();
  }

  void add_edge(uint32_t from, uint32_t to, uint64_t callee = kOutside) {
    graph_.edges.push_back({from, to, callee});
    if (to < is_reached_.size() && to != from) is_reached_[to] = true;
  }

  void add_successors(uint32_t block) {
    const uint32_t last = graph_.blocks[block].end - 1;
    const Instruction& instruction = code_[last];
    if (is_direct_branch(instruction)) {
      const std::optional<uint32_t> target = block_at(instruction.target);
      add_edge(block, target.value_or(FlowGraph::kCaller), target ? kOutside : instruction.target);
    }
    if (falls_through(last)) {
      add_edge(block, block + 1);
    } else if (instruction.flow == Flow::kIndirectJump) {
      add_edge(block, FlowGraph::kDispatch);
      has_dispatch_ = true;
    } else if (instruction.flow != Flow::kJump) {
      add_edge(block, FlowGraph::kCaller);
    }
  }

  void add_entries() {
    for (const BinaryFunction::Part& part : function_.parts) {
      const std::optional<uint32_t> block = block_at(part.begin);
      if (block && (part.is_entry || !is_reached_[*block])) add_edge(FlowGraph::kCaller, *block);
    }
    if (has_dispatch_) {
      for (const uint64_t address : function_.table_targets) {
        if (const auto block = block_at(address)) add_edge(FlowGraph::kDispatch, *block);
      }
      add_edge(FlowGraph::kDispatch, FlowGraph::kCaller);  // The jump may be a tail call.
    }
    for (uint32_t block = 0; block < is_reached_.size(); ++block) {
      if (!is_reached_[block])
        add_edge(has_dispatch_ ? FlowGraph::kDispatch : FlowGraph::kCaller, block);
    }
  }

  const BinaryFunction& function_;
  const std::vector<Instruction>& code_;
  FlowGraph graph_;
  std::vector<bool> is_reached_;
  bool has_dispatch_ = false;
};

}  // namespace

FlowGraph build_flow_graph(const BinaryFunction& function) {
  return GraphBuilder(function).build();
}

}  // namespace profpipe::sample::perf

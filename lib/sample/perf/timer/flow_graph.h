// The control-flow graph of a function's machine code.
#pragma once

#include <cstdint>
#include <vector>

#include "sample/perf/binary.h"

namespace profpipe::sample::perf {

struct FlowGraph {
  // An edge may have one of these at an end in place of a block.
  static constexpr uint32_t kCaller = UINT32_MAX;        // Whatever lies outside the function.
  static constexpr uint32_t kDispatch = UINT32_MAX - 1;  // Joins indirect jumps to their targets.

  /// Instructions that run equally often. A call does not end a block, since it usually returns.
  struct Block {
    uint32_t begin = 0;
    uint32_t end = 0;
  };

  struct Edge {
    uint32_t from = 0;
    uint32_t to = 0;
    uint64_t callee = kOutside;  // Where a tail call goes.

    bool operator==(const Edge&) const = default;
  };

  std::vector<Block> blocks;  // Padding that cannot be reached is in no block.
  std::vector<Edge> edges;
};

/// Every block gets an edge in and an edge out. One that no branch is seen to reach is taken for
/// the target of an indirect jump if there is one, and otherwise for a landing pad.
FlowGraph build_flow_graph(const BinaryFunction& function);

}  // namespace profpipe::sample::perf

// An allocation context: a call stack, and what was allocated through it.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "memprof/counters.h"

namespace profpipe::memprof {

/// The runtime keeps 255 return addresses, and each stands for its inlined frames.
constexpr size_t kMaxFrames = 8192;
constexpr uint32_t kMaxColumn = UINT32_MAX - 1;

struct Frame {
  uint64_t function = 0;  // A GUID. A pool may know its name.
  uint32_t offset = 0;    // From the function's first line.
  uint32_t column = 0;
  bool is_inline = false;  // In the next frame, in the binary that was profiled.

  // Only a raw profile's binary tells these.
  uint32_t line = 0;
  std::string_view file = {};
};

/// From the allocation outwards.
using Stack = std::vector<Frame>;

struct Context {
  Stack stack;
  uint32_t ordinal = 0;  // Among the contexts of one run that have this stack.
  Counters counters;
};

/// A call that a profile lists although no context goes through it, or with known callees.
/// All other calls follow from the contexts.
struct Call {
  uint64_t holder = 0;  // The function under which it is stored.
  Stack stack;
  std::vector<uint64_t> callees;
};

/// What clang knows a context by, or with one frame, that frame. Inline marks play no part.
uint64_t hash_of(std::span<const Frame> stack);

/// A quick hash for tables, in which inline marks count. It is never written anywhere.
uint64_t digest_of(std::span<const Frame> stack);

/// How many frames at the start of `stack` are one call of the profiled binary.
uint32_t inline_depth(const auto& stack) {
  uint32_t depth = 1;
  while (depth < stack.size() && stack[depth - 1].is_inline) ++depth;
  return depth;
}

/// Visits the calls that a context goes through, as LLVM stores them: each run of inlined frames,
/// once for each function in it but the one that allocates.
template <typename Visit>
void for_each_call(std::span<const Frame> stack, const Visit& visit) {
  for (size_t skipped = 1; !stack.empty(); skipped = 0) {
    const std::span<const Frame> call = stack.first(inline_depth(stack));
    for (const Frame& frame : call.subspan(skipped)) visit(frame.function, call);
    stack = stack.subspan(call.size());
  }
}

}  // namespace profpipe::memprof

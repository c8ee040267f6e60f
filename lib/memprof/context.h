// An allocation context: a call stack, and what was allocated through it.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "memprof/counters.h"

namespace profpipe::memprof {

/// The runtime records up to 255 return addresses, and each can expand to several inlined frames.
constexpr size_t kMaxFrames = 8192;
constexpr uint32_t kMaxColumn = UINT32_MAX - 1;

struct Frame {
  uint64_t function = 0;  // The GUID, whose name may be in a names::Pool.
  uint32_t offset = 0;    // The line offset from the start of the function.
  uint32_t column = 0;
  bool is_inline = false;  // Whether the profiled binary inlined it into the next frame.

  // The line and file are known only if a raw profile was symbolized with its binary.
  uint32_t line = 0;
  std::string_view file = {};
};

/// The frames of a call stack, from the allocation call outwards.
using Stack = std::vector<Frame>;

struct Context {
  Stack stack;
  uint32_t ordinal = 0;  // Distinguishes the contexts of one run that have the same stack.
  Counters counters;
};

/// A call site that must be stored explicitly, because it has known callees or no context passes
/// through it. All other call sites can be derived from the contexts.
struct Call {
  uint64_t holder = 0;  // The GUID of the function whose record stores this call site.
  Stack stack;
  std::vector<uint64_t> callees;
};

/// Returns the hash by which clang identifies a context or, for a single frame, that frame. The
/// inline flags do not affect it.
uint64_t hash_of(std::span<const Frame> stack);

/// Returns a fast hash that includes the inline flags. It is only for in-memory tables.
uint64_t digest_of(std::span<const Frame> stack);

/// Returns how many frames at the start of `stack` form one call instruction in the profiled
/// binary.
uint32_t inline_depth(const auto& stack) {
  uint32_t depth = 1;
  while (depth < stack.size() && stack[depth - 1].is_inline) ++depth;
  return depth;
}

/// Visits the call sites that a context passes through, as LLVM stores them. Each run of inlined
/// frames is visited once for each function in it, except for the allocating function.
template <typename Visit>
void for_each_call(std::span<const Frame> stack, const Visit& visit) {
  for (size_t skipped = 1; !stack.empty(); skipped = 0) {
    const std::span<const Frame> call = stack.first(inline_depth(stack));
    for (const Frame& frame : call.subspan(skipped)) visit(frame.function, call);
    stack = stack.subspan(call.size());
  }
}

}  // namespace profpipe::memprof

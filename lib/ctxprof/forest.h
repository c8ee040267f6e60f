// The context trees of a contextual profile, or of part of one, stored as a flat list of nodes so
// that no algorithm has to recurse.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <vector>

namespace profpipe::ctxprof {

constexpr uint32_t kNoParent = UINT32_MAX;
constexpr uint32_t kMaxDepth = 30'000;
constexpr uint32_t kMaxCallsite = (1 << 20) - 1;

enum class Role : uint8_t {
  kRoot,
  kUnhandled,  // A callee below a root whose call site is unknown.
  kCallee,
  kFlat,  // A function that ran outside every root.
};

struct Node {
  Role role = Role::kRoot;
  uint32_t parent = kNoParent;
  uint32_t callsite = 0;  // For a callee, the index of the call site in its parent.
  uint64_t guid = 0;
  uint64_t root_entries = 0;  // A root's entry count, including unrecorded entries.

  // The first counter is the entry count, so the list is never empty. The number of counters is the
  // function's counter layout.
  llvm::SmallVector<uint64_t, 2> counters = {};
};

/// A parent comes before its children.
using Forest = std::vector<Node>;

}  // namespace profpipe::ctxprof

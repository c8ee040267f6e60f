// Counters of a contextual profile, or of a part of one, as a flat list. Nothing here recurses.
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
  kUnhandled,  // Below a root, at no known call site.
  kCallee,
  kFlat,  // Outside any root.
};

struct Node {
  Role role = Role::kRoot;
  uint32_t parent = kNoParent;
  uint32_t callsite = 0;  // Of a callee, in its parent.
  uint64_t guid = 0;
  uint64_t root_entries = 0;  // How often a root was entered, also while it was not recorded.

  // The first counts entries. Their number is the function's shape, and is never 0.
  llvm::SmallVector<uint64_t, 2> counters = {};
};

/// A parent comes before its children.
using Forest = std::vector<Node>;

}  // namespace profpipe::ctxprof

// What clang's sample loader will read of a profile.
#pragma once

#include <vector>

#include "match/program/call_paths.h"
#include "match/sample/inline_forest.h"
#include "match/state.h"
#include "sample/profile.h"

namespace profpipe::match {

/// Renames the parts of coroutines to the function under which the loader looks for their samples.
/// Returns whether any name changed, in which case the profile may hold a function twice.
bool fold_parts(sample::Profile& profile, names::Pool& pool);

/// The loader's view of finished inline trees. If the symbols are of optimized code, or are only
/// names, it is an estimate.
class Loader {
 public:
  Loader(const MatchState& state, const CallPaths& paths, sample::Flags flags,
         const InlineForest& forest);

  /// Whether the loader reads the count at a location of a node.
  bool reads(uint32_t node, sample::Location at) const;

 private:
  bool has_call(const sample::Body& inlinee, const CallPaths& paths) const;

  const MatchState& state_;
  sample::Flags flags_;
  const InlineForest& forest_;
  std::vector<bool> is_found_;  // For each node, whether the loader finds its samples.
};

}  // namespace profpipe::match

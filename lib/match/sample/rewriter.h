// Rewrites the functions of a sample profile for the new build. It renames them, moves their counts
// to the aligned locations, and reattaches each inlinee where the new build calls it.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <optional>
#include <span>
#include <vector>

#include "match/align/location_map.h"
#include "match/program/call_paths.h"
#include "match/report.h"
#include "match/sample/inference.h"
#include "match/sample/inline_forest.h"
#include "match/state.h"

namespace profpipe::match {

class SampleRewriter {
 public:
  SampleRewriter(MatchState& state, sample::Flags flags, bool infers)
      : state_(state),
        flags_(flags),
        infers_(infers),
        paths_(state.build),
        maps_(state),
        inference_(state, flags, maps_) {}

  /// `function` must be sorted. The first result is the function itself; the others are inlinees
  /// that have lost their call.
  std::vector<sample::Function> rewrite(const sample::Function& function);

  /// How well the line samples of the functions rewritten so far fit the new build.
  const FitByTier& fit() const { return fit_; }

 private:
  /// The position of an old body in the new inline trees.
  struct Placement {
    uint32_t node;
    bool was_reached;  // The sample loader would have found the body in the stale profile.

    /// The node that now makes the calls of this body. It is `node`, unless the function no longer
    /// exists; then it is the nearest caller that does, and `near` is the call site there.
    uint32_t host;
    sample::Location near = {};

    const LocationMap* map = nullptr;
  };

  uint64_t checksum_of(Name name, uint64_t fallback) const;
  std::vector<sample::Frame> rewrite_callers(const sample::Function& function);

  bool may_be_artifact(Name caller, Location site) const;
  Placement attach(const sample::Body& body, const Placement& parent, uint64_t entries);
  bool is_hot_enough(llvm::ArrayRef<CallPaths::Call> path, uint64_t entries) const;
  std::optional<uint32_t> reattach(Name name, uint64_t checksum, uint32_t host,
                                   sample::Location near, uint64_t entries);
  void move_counts(const sample::Body& body, const Placement& placement,
                   std::span<const sample::Count> counts, std::span<const sample::Count> vtables);

  MatchState& state_;
  sample::Flags flags_;
  bool infers_;
  CallPaths paths_;
  LocationMaps maps_;
  Inference inference_;
  InlineForest forest_;
  FitByTier fit_;
};

}  // namespace profpipe::match

// Rewrites the functions of a sample profile for the new build. It renames them, moves their counts
// to the aligned locations, and reattaches each inlinee where the new build calls it.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "match/align/location_map.h"
#include "match/program/call_paths.h"
#include "match/report.h"
#include "match/sample/extracted_bodies.h"
#include "match/sample/inference.h"
#include "match/sample/inline_forest.h"
#include "match/sample/reattachment.h"
#include "match/state.h"
#include "sample/sum/accumulator.h"

namespace profpipe::match {

class SampleRewriter {
 public:
  SampleRewriter(const MatchState& state, sample::Flags flags, bool infers,
                 sample::EstimateMarkers markers, double total_per_sample)
      : state_(state),
        flags_(flags),
        infers_(infers),
        markers_(markers),
        paths_(state.build),
        maps_(state),
        extracted_(find_extracted_bodies(state, flags, maps_)),
        references_(infers ? find_reference_changes(state) : ReferenceChanges()),
        inference_(state, flags, maps_, references_, markers, total_per_sample) {}

  /// Adds the rewritten functions to `repaired`. Each of `functions` must be sorted.
  void rewrite(std::vector<sample::Function> functions, sample::Accumulator& repaired);

  /// How well the line samples of the functions rewritten so far fit the new build.
  const FitByTier& fit() const { return fit_; }

 private:
  /// The position of an old body in the new inline trees.
  struct Placement {
    uint32_t node;
    bool was_reached;  // The sample loader would have found the body in the stale profile.

    /// The node that now makes the calls of this body. It is `node`, unless the function no longer
    /// exists; then it is the nearest caller that does, and `near` is the call site there. It
    /// is sample::kNoBody if no caller in the tree does.
    uint32_t host;
    sample::Location near = {};

    const LocationMap* map = nullptr;
    bool is_doubtful = false;  // It, or a function that it is inlined into, has a doubtful pair.
  };

  struct MovedCount {
    uint32_t node;
    sample::Location location;
    Fit* fit;  // That of the tier of its function.
    uint64_t measured;
    bool was_in_place;  // The stale profile had it there too.
    bool is_doubtful;
  };

  Name successor_at(Name from, Name caller, Location site) const;
  std::vector<sample::Frame> rewrite_callers(const sample::Function& function, Name& name);

  bool may_be_artifact(Name caller, Location site) const;
  Placement attach(const sample::Body& body, const Placement& parent, uint64_t entries);
  void enter_helper(Placement& placement, const ExtractedBody& extracted, uint64_t entries);
  bool is_deleted(Name name) const;
  void count_calls(Name from, Name caller, Location site, uint64_t calls);
  void add_target(InlineForest::Node& node, sample::Location site, Name callee, uint64_t calls);
  void move_counts(const sample::Body& body, const Placement& placement,
                   std::span<const sample::Count> counts, std::span<const sample::Count> vtables);
  void add_to_fit();
  void rewrite(const sample::Function& function, Name name, sample::Accumulator& repaired);
  void divide(const sample::Function& function, sample::Accumulator& repaired);

  const MatchState& state_;
  sample::Flags flags_;
  bool infers_;
  sample::EstimateMarkers markers_;
  CallPaths paths_;
  LocationMaps maps_;
  std::vector<std::unique_ptr<ExtractedBody>> extracted_;
  ReferenceChanges references_;
  Inference inference_;
  InlineForest forest_;
  Reattacher reattacher_{state_, flags_, paths_, forest_};
  std::vector<MovedCount> moved_;  // The counts in `forest_` that come from the old profile.
  std::map<std::pair<Name, Name>, double> calls_;  // Of each successor of a split function, so far.
  FitByTier fit_;
};

}  // namespace profpipe::match

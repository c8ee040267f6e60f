// Estimates counts for code that the profile has never seen.
//
// The compiler treats a call without samples as cold, so it would not inline a new helper in a hot
// loop, nor anything below that helper. Inference takes the estimate for each such call, and
// follows it into the callee.
//
// The estimates do not add to the total of the enclosing function. Their errors multiply with each
// level, so they are also capped in proportion to what was measured there.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include <algorithm>
#include <map>
#include <vector>

#include "match/align/location_map.h"
#include "match/sample/inline_forest.h"
#include "match/sample/site_estimates.h"
#include "match/source/references.h"
#include "match/state.h"
#include "match/tuning.h"
#include "sample/estimate_markers.h"

namespace profpipe::match {

class Inference {
 public:
  Inference(const MatchState& state, sample::Flags flags, const LocationMaps& maps,
            const ReferenceChanges& references, sample::EstimateMarkers markers,
            double total_per_sample)
      : state_(state),
        flags_(flags),
        references_(references),
        markers_(markers),
        total_per_sample_(std::max(1.0, kTuning.inference.share_of_total * total_per_sample)),
        estimator_(state, flags, maps) {}

  /// Adds estimates to the nodes that have changed, and new nodes below them.
  void fill(InlineForest& forest);

  /// Returns top-level records for the new functions that fill() has left out of line. Without one,
  /// the compiler has no counts by which to tell the function's hot path from the rest.
  std::vector<sample::Function> records_of_new_functions();

 private:
  /// What a node's counts and inlinees already say about the sites of its function.
  struct Coverage {
    llvm::DenseSet<uint64_t> lines;      // The keys of the locations with a count.
    llvm::DenseSet<uint64_t> calls;      // Those with a call target or an inlinee that fits.
    std::map<Name, double> stray_calls;  // The call targets that fit no site, by callee.

    bool has(const symbols::Site& site) const {
      return lines.contains(site.key()) || calls.contains(site.key());
    }
  };

  struct Origin {
    uint32_t ancestor;     // The nearest profiled ancestor, whose total does not change.
    size_t depth;          // The distance from that ancestor.
    bool has_run = false;  // The node is estimated, but its call is sure to have run.
  };

  struct Estimate {
    uint32_t node;
    const symbols::Site* site;
    uint64_t count;
    bool needs_line;  // False if the location has a count already.
    bool has_run;  // Its block is known from the profile, or is the entry of a node that has run.
    Name target;   // The likely target of an indirect call, if there is one.
  };

  Coverage coverage_of(InlineForest& forest, uint32_t index,
                       const symbols::LocationTable& locations) const;
  void fit_to_callees(std::vector<uint64_t>& counts, const Coverage& coverage,
                      const symbols::LocationTable& locations) const;
  bool is_worth_inlining(Name callee) const;
  void fill_node(InlineForest& forest, uint32_t index, const symbols::LocationTable& locations);
  void add_indirect_targets(InlineForest& forest, uint32_t index, Coverage& coverage,
                            const symbols::LocationTable& locations);
  void warm_node(const InlineForest::Node& node, uint32_t index,
                 const symbols::LocationTable& locations);
  void estimate(InlineForest& forest);
  void cap_estimates(InlineForest& forest, const std::vector<double>& measured);
  void add_estimates(InlineForest& forest) const;

  const MatchState& state_;
  sample::Flags flags_;
  const ReferenceChanges& references_;
  sample::EstimateMarkers markers_;
  double total_per_sample_;  // Of an estimate.
  SiteEstimator estimator_;
  std::map<Name, uint64_t> calls_of_new_;  // Apart from those that became inlinees.
  std::vector<Origin> origins_;            // Indexed by node.
  std::vector<Estimate> estimates_;
  size_t max_nodes_ = 0;
};

}  // namespace profpipe::match

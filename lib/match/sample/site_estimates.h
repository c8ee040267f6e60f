// Estimates how often each location of one copy of a function runs, from the counts that it has.
//
// Any old line in a block gives the count of the block. The other blocks get a share of the block
// that dominates them: as in the function's old profile, or else by static branch probabilities.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "match/align/location_map.h"
#include "match/sample/inline_forest.h"
#include "match/state.h"

namespace profpipe::match {

/// Multiplies a count without overflow.
uint64_t scaled(uint64_t count, double factor);

class SiteEstimator {
 public:
  /// What the old profile says about each block of a new function.
  struct BlockModel {
    /// Runs per entry, in the old function's hottest copy.
    std::vector<std::optional<double>> per_entry;
    std::vector<bool> is_old;  // Some profiled copy of the function has a line in the block.
    std::vector<bool> has_calls;
    std::vector<bool> is_case;
    std::vector<bool> has_moved_call;  // An old call whose place is unknown may now be here.
    std::vector<bool> is_cold;         // The block calls a profiled function that never ran.
    bool is_rewritten = false;         // Some of the old function's hot lines are gone.
    const LocationMap* map = nullptr;  // Null if the function is new.
  };

  SiteEstimator(const MatchState& state, sample::Flags flags, const LocationMaps& maps)
      : state_(state), flags_(flags), maps_(maps) {}

  const BlockModel& model_of(Name name, const symbols::LocationTable& locations);

  /// Returns a count for each of the sites of a node's function.
  std::vector<uint64_t> site_counts(InlineForest& forest, uint32_t index,
                                    const symbols::LocationTable& locations);

  /// The lines of an optimized function that a node has no count for, if there are so many that the
  /// compiler cannot infer them. It would send all the flow that is left down one path.
  std::vector<const symbols::Site*> uncounted_lines(const InlineForest::Node& node,
                                                    const symbols::LocationTable& locations);

 private:
  std::vector<uint64_t> block_counts(InlineForest& forest, uint32_t index,
                                     const symbols::LocationTable& locations);
  std::vector<uint64_t> guess_site_counts(const InlineForest::Node& node,
                                          const symbols::LocationTable& locations) const;
  bool is_cold(Name callee) const;

  const MatchState& state_;
  sample::Flags flags_;
  const LocationMaps& maps_;
  std::unordered_map<Name, BlockModel> models_;
};

}  // namespace profpipe::match

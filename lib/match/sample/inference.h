// Estimates counts for code that the profile has never seen.
//
// The compiler treats a call without samples as cold, so it would not inline a new helper in a hot
// loop, nor anything below that helper. Any old line in a block gives the count of the block, and
// so of each call in it. Inference follows such calls, and distributes a callee's entries over its
// blocks as its old profile did, or else by static branch probabilities.
//
// The estimates do not add to the total of the enclosing function. Their errors multiply with each
// level, so they are also capped in proportion to what was measured there.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "match/align/location_map.h"
#include "match/sample/inline_forest.h"
#include "match/state.h"

namespace profpipe::match {

class Inference {
 public:
  Inference(const MatchState& state, sample::Flags flags, const LocationMaps& maps,
            Name estimate_marker)
      : state_(state), flags_(flags), maps_(maps), estimate_marker_(estimate_marker) {}

  /// Adds estimates to the nodes that have changed, and new nodes below them.
  void fill(InlineForest& forest);

 private:
  /// What the old profile says about each block of a new function.
  struct BlockModel {
    /// Runs per entry, in the old function's hottest copy.
    std::vector<std::optional<double>> per_entry;
    std::vector<bool> is_old;  // Some profiled copy of the function has a line in the block.
    std::vector<bool> has_calls;
    std::vector<bool> is_case;
    std::vector<bool> has_old_call;    // The block calls one of the old function's callees.
    std::vector<bool> is_cold;         // The block calls a profiled function that never ran.
    const LocationMap* map = nullptr;  // Null if the function is new.
  };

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
    uint32_t ancestor;  // The nearest profiled ancestor, whose total does not change.
    size_t depth;       // The distance from that ancestor.
  };

  struct Estimate {
    uint32_t node;
    const symbols::Site* site;
    uint64_t count;
  };

  const BlockModel& model_of(Name name, const symbols::LocationTable& locations);
  std::vector<uint64_t> block_counts(InlineForest& forest, uint32_t index,
                                     const symbols::LocationTable& locations);
  std::vector<uint64_t> site_counts(InlineForest& forest, uint32_t index,
                                    const symbols::LocationTable& locations);
  std::vector<uint64_t> guess_site_counts(const InlineForest::Node& node,
                                          const symbols::LocationTable& locations) const;
  Coverage coverage_of(InlineForest& forest, uint32_t index,
                       const symbols::LocationTable& locations) const;
  void fit_to_callees(std::vector<uint64_t>& counts, const Coverage& coverage,
                      const symbols::LocationTable& locations) const;
  void follow_extracted_calls(std::vector<uint64_t>& counts, const InlineForest::Node& node,
                              const Coverage& coverage,
                              const symbols::LocationTable& locations) const;
  bool is_new(Name callee) const;
  bool is_cold(Name callee) const;
  bool is_worth_inlining(Name callee) const;
  void fill_node(InlineForest& forest, uint32_t index, const symbols::LocationTable& locations);
  void add_estimates(InlineForest& forest, const std::vector<double>& measured);

  const MatchState& state_;
  sample::Flags flags_;
  const LocationMaps& maps_;
  Name estimate_marker_;
  std::unordered_map<Name, BlockModel> models_;
  std::vector<Origin> origins_;  // Indexed by node.
  std::vector<Estimate> estimates_;
  size_t max_nodes_ = 0;
};

}  // namespace profpipe::match

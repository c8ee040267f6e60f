// Finds and scores the new functions that an old one may have become. Candidates come from the
// base name, the call graph, the layout and the diff.
#pragma once

#include <optional>
#include <vector>

#include "match/rename/base_name_index.h"
#include "match/rename/call_graph.h"
#include "match/rename/layout_index.h"
#include "match/rename/overrides.h"
#include "match/rename/positions.h"
#include "match/rename/twins.h"
#include "match/state.h"

namespace profpipe::match {

/// An old function whose name is missing from the new build. If only its GUID is known, the three
/// members that describe its name are empty.
struct MissingFunction {
  Name name;
  std::optional<TokenizedName> tokenized = {};
  std::optional<NameFeatures> original = {};
  std::optional<NameFeatures> expected = {};  // After the substitutions.
  std::vector<Name> same_layout = {};         // Sought only if the name leads to no pair.
  std::vector<Candidate> candidates = {};     // The strongest first.
  bool is_search_complete = true;             // If not, the best candidate may have been missed.
};

/// Several threads may search at once, as long as no pair is added.
class CandidateSearch {
 public:
  CandidateSearch(const MatchState& state, const Overrides& overrides, const CallGraph& graph);

  /// Replaces the candidates of `missing` by the best that are free and no weaker than `weakest`.
  void collect(MissingFunction& missing, Tier weakest);

  /// Scores one new function, free or not. Returns nothing if the pair is forbidden or implausible.
  std::optional<Candidate> evaluate(const MissingFunction& missing,
                                    const CallGraph::Neighbourhood& neighbourhood, Name to);

  bool shares_base_name(const MissingFunction& missing, Name to) const;

  bool are_twins(Name a, Name b) const { return llvm::is_contained(twins_.of(a), b); }

 private:
  bool was_wrapper(Name name, Name of) const;
  std::vector<Name> free_functions() const;
  bool may_pair(const MissingFunction& missing, Name to);
  Tier tier_of(const MissingFunction& missing, Name to);
  void compare_names(const MissingFunction& missing, Candidate& candidate);
  void drop_helpers(std::vector<Candidate>& candidates) const;

  const MatchState& state_;
  const Overrides& overrides_;
  const CallGraph& graph_;
  BaseNameIndex index_;
  LayoutIndex layouts_;
  Twins twins_;
  Positions positions_;
};

}  // namespace profpipe::match

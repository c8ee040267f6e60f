// Finds what the callers of an old function now call in its place. That shows whether the function
// was split into several, or merged with another.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <optional>
#include <vector>

#include "match/rename/search.h"

namespace profpipe::match {

/// Whether a candidate is now called in place of the old function. That is so too if the old
/// function had its call sites to itself, and they now use pointers that can reach no other new
/// one.
bool has_taken_calls(const Candidate& candidate);

/// Several threads may use this at once, as long as no pair is added.
class Replacements {
 public:
  /// A part or a merged function below `min_confidence` is not returned.
  Replacements(const MatchState& state, const CallGraph& graph, CandidateSearch& search,
               float min_confidence)
      : state_(state), graph_(graph), search_(search), min_confidence_(min_confidence) {}

  /// The best of the replacements that satisfy `is_wanted`.
  std::optional<Candidate> best(const MissingFunction& missing,
                                llvm::function_ref<bool(Name)> is_wanted) const;

  /// The free functions that some callers now call in place of an old one, the strongest first.
  /// Each is judged by those callers alone, since the others are expected to call its siblings.
  std::vector<Candidate> parts(const MissingFunction& missing) const;

  /// Whether two candidates are twins among which the old function's callers are divided. They are
  /// then parts of one successor, and not rivals.
  bool divide_callers(const Candidate& a, const Candidate& b) const;

  /// The already paired function into which an old one was merged. It has either the same base
  /// name, as an overload does, or a name that the profile lacks.
  std::optional<Candidate> merged_into(const MissingFunction& missing) const;

 private:
  std::optional<Candidate> twin_at(const MissingFunction& missing,
                                   const CallGraph::Site& site) const;
  std::vector<Candidate> rivals_with_own_sites(const MissingFunction& missing) const;
  std::vector<Candidate> distant_parts(const MissingFunction& missing) const;

  const MatchState& state_;
  const CallGraph& graph_;
  CandidateSearch& search_;
  float min_confidence_;
};

}  // namespace profpipe::match

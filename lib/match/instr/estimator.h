// Gives counts to the functions of the new build, from the flows of the old one.
#pragma once

#include <optional>
#include <vector>

#include "match/instr/entries.h"
#include "match/instr/transfer.h"

namespace profpipe::match {

/// What the repaired profile says about one layout of the new build.
struct Estimate {
  const Layout* layout;

  /// An old record that is still right as it is. If there is one, the rest does not matter.
  const ProfiledFunction* unchanged = nullptr;

  symbols::Flow flow = {};
  std::vector<Transfer::Site> sites = {};  // Empty if the function does not run.
};

struct EstimationProblem {
  const MatchState& state;
  const Succession& succession;
  const std::vector<ProfiledFunction>& old_functions;
  const symbols::Layouts& old_layouts;
  const symbols::Layouts& layouts;
  bool infers;  // Whether a function without an old version takes counts from its callers.
};

/// Leaves out the functions that nothing is known about. The origins of the sites refer to `index`.
std::vector<Estimate> estimate_functions(const EstimationProblem& problem, const Origins& origins,
                                         const SiteIndex& index);

}  // namespace profpipe::match

#include "match/rename/caller_evidence.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

#include "match/rename/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kStructure = kRenameTuning.structure;

using Neighbourhood = CallGraph::Neighbourhood;
using Caller = Neighbourhood::Caller;

float share_of(const Neighbourhood& from, llvm::function_ref<bool(const Caller&)> predicate) {
  return static_cast<float>(llvm::count_if(from.callers, predicate)) /
         static_cast<float>(from.callers.size());
}

bool calls_any(const CallIndex& calls, Name caller, llvm::ArrayRef<Name> callees) {
  return llvm::any_of(callees, [&](Name callee) { return calls.calls(caller, callee); });
}

bool calls_any(const CallIndex& calls, const Caller& caller, llvm::ArrayRef<Name> callees) {
  return calls_any(calls, caller.new_name, callees) ||
         (caller.helper != Name::kNone && calls_any(calls, caller.helper, callees));
}

bool calls_in_place(const Caller& caller, llvm::ArrayRef<Name> callees) {
  return std::ranges::find_first_of(caller.replacements, callees) != caller.replacements.end();
}

bool calls_in_a_gap(const Build& build, const Caller& caller, llvm::ArrayRef<Name> callees) {
  const llvm::ArrayRef<symbols::Site> sites =
      build.locations(caller.helper == Name::kNone ? caller.new_name : caller.helper)->sites;
  for (const CallGraph::Gap& gap : caller.gaps) {
    const auto* first = std::ranges::lower_bound(sites, gap.first_key, {}, &symbols::Site::key);
    for (const symbols::Site& site :
         sites.drop_front(first - sites.begin()).take_front(kStructure.max_compared)) {
      if (site.key() > gap.last_key) break;
      if (llvm::is_contained(callees, site.callee)) return true;
    }
  }
  return false;
}

/// A function that was there before has callers of its own, which never called the old function.
float share_of_new_callers(const MatchState& state, const CallIndex& calls, Name from, Name to) {
  float known = 0;
  float called = 0;
  for (const Name caller : calls.callers(to).take_front(kStructure.max_compared)) {
    const OldProgram::Function* old = state.profiled_as(caller);
    if (old == nullptr) continue;
    known += 1;
    called += std::ranges::binary_search(old->callees, from, std::cref(state.order)) ? 1 : 0;
  }
  return known == 0 ? -1 : called / known;
}

/// If the old function was called through pointers, the new one must have the type of such a call.
/// The fewer other candidates have that type and no direct caller, the more this says.
float fit_to_pointers(const CallGraph& graph, const Neighbourhood& from,
                      const Build::Function& to) {
  if (from.prototypes.empty() || to.prototype == 0) return -1;
  if (!llvm::is_contained(from.prototypes, to.prototype)) return from.callers.empty() ? 0 : -1;
  const llvm::ArrayRef<Name> alike = graph.uncalled(to.prototype);
  if (!graph.calls().callers(to.name).empty() || alike.empty()) return -1;
  return (1 + 1 / static_cast<float>(alike.size())) / 2;
}

/// Fills in the evidence about the callers that do not call a candidate in place. `callees` starts
/// with the candidate.
void add_other_calls(const Build& build, const CallIndex& calls, const Neighbourhood& from,
                     llvm::ArrayRef<Name> callees, Evidence& evidence) {
  const auto between = calls.callers(callees.front()).take_front(kStructure.max_relatives);
  evidence.other_call_sites = share_of(from, [&](const Caller& caller) {
    const auto leads_there = [&](Name callee) { return calls_any(calls, callee, callees); };
    return !caller.replacements.empty() && !calls_in_place(caller, callees) &&
           llvm::none_of(caller.replacements, leads_there);
  });
  evidence.nearby_calls = share_of(from, [&](const Caller& caller) {
    return !calls_in_place(caller, callees) && calls_any(calls, caller, callees) &&
           calls_in_a_gap(build, caller, callees);
  });
  evidence.distant_callers = share_of(from, [&](const Caller& caller) {
    return !calls_any(calls, caller, callees) && calls_any(calls, caller, between);
  });
}

}  // namespace

void add_caller_evidence(const MatchState& state, const CallGraph& graph, const Neighbourhood& from,
                         llvm::ArrayRef<Name> twins, Candidate& candidate) {
  const CallIndex& calls = graph.calls();
  Evidence& evidence = candidate.evidence;
  evidence.new_callers = share_of_new_callers(state, calls, from.name, candidate.to);
  evidence.prototype = fit_to_pointers(graph, from, *state.build.find(candidate.to));
  if (from.callers.empty()) return;

  llvm::SmallVector<Name> callees = {candidate.to};
  const auto calls_one = [&](const Caller& caller) { return calls_any(calls, caller, callees); };
  if (!twins.empty() && llvm::any_of(from.callers, calls_one)) {
    llvm::copy_if(twins, std::back_inserter(callees), [&](Name twin) {
      return !state.pairs.is_taken(twin) || state.pairs.source(twin) == from.name;
    });
  }
  evidence.callers = share_of(from, calls_one);
  evidence.call_sites =
      share_of(from, [&](const Caller& caller) { return calls_in_place(caller, callees); });
  if (candidate.tier == Tier::kStructure)
    add_other_calls(state.build, calls, from, callees, evidence);
}

}  // namespace profpipe::match

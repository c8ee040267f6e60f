#include "match/rename/call_graph.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include <algorithm>

#include "match/align/body_alignment.h"
#include "match/rename/body_evidence.h"
#include "match/rename/callee_evidence.h"
#include "match/rename/tuning.h"
#include "support/parallel.h"

namespace profpipe::match {
namespace {

constexpr const auto& kStructure = kRenameTuning.structure;

bool is_missing(const MatchState& state, Name name) {
  return state.old.has(name) && state.build.find(name) == nullptr;
}

float share_of(const CallGraph::Neighbourhood& from, const auto& predicate) {
  return static_cast<float>(llvm::count_if(from.callers, predicate)) /
         static_cast<float>(from.callers.size());
}

}  // namespace

CallGraph::CallGraph(const MatchState& state)
    : state_(state),
      calls_(state.build, state.pool, state.order),
      aligned_(state.old.functions().size()) {
  for (const Build::Function& function : state.build.functions()) {
    if (function.prototype != 0 && calls_.callers(function.name).empty() &&
        !state.pairs.is_taken(function.name))
      uncalled_[function.prototype].push_back(function.name);
  }
}

/// The number of an old caller's calls that its successor does not account for: those of unpaired
/// functions, and those of a renamed function beyond the calls that it makes of the new names.
size_t CallGraph::count_open_calls(const OldProgram::Function& caller, Name successor) const {
  const Pairs& pairs = state_.pairs;
  llvm::SmallDenseMap<uint64_t, size_t> open;
  for (const Anchor& anchor : state_.old.body(caller.name)->anchors) {
    for (const Name callee : anchor.callees) {
      if (is_missing(state_, callee)) ++open[names::index(callee)];
    }
  }
  if (open.empty()) return 0;
  for (const symbols::Site& site : state_.build.locations(successor)->sites) {
    if (site.callee == Name::kNone || !pairs.is_taken(site.callee)) continue;
    const auto found = open.find(names::index(pairs.source(site.callee)));
    if (found != open.end() && found->second > 0) --found->second;
  }
  return llvm::sum_of(llvm::make_second_range(open), size_t{0});
}

/// The unpaired functions that `caller` calls and that have the base name of `from`.
llvm::SmallVector<Name, 2> CallGraph::new_namesakes(Name from, Name caller) const {
  const Token base = state_.tokenizer.base(from);
  llvm::SmallVector<Name, 2> found;
  for (const Name callee : calls_.callees(caller).take_front(kStructure.max_compared)) {
    if (base != kNoToken && !state_.pairs.is_taken(callee) && state_.tokenizer.base(callee) == base)
      found.push_back(callee);
  }
  return found;
}

/// Aligns a paired caller, and returns the new calls that replace those of missing functions.
std::vector<CallGraph::Site> CallGraph::align_caller(Name caller, Name successor) const {
  const ProfiledBody& body = *state_.old.body(caller);
  const Build::Function& function = *state_.build.find(successor);
  const Anchors anchors = anchors_of(function.locations);
  const std::vector<uint32_t> aligned = align_body(state_, body, function, anchors).targets;
  std::vector<Site> sites;
  for (size_t i = 0; i < aligned.size(); ++i) {
    for (const Name callee : body.anchors[i].callees) {
      if (!is_missing(state_, callee)) continue;
      Site site{.missing = callee,
                .callees = {},
                .had_other_callees = body.anchors[i].callees.size() > 1};
      if (aligned[i] != kUnaligned) site.callees = anchors[aligned[i]].callees;
      const bool is_indirect = aligned[i] != kUnaligned && anchors[aligned[i]].calls_indirectly;
      if (is_indirect) site.prototype = anchors[aligned[i]].prototype;
      // A call that is aligned with no call may have moved, if a new function has its base name.
      if (site.callees.empty()) site.callees = new_namesakes(callee, successor);
      site.callees.truncate(std::min(site.callees.size(), kStructure.max_relatives));
      if (!site.callees.empty() || is_indirect) sites.push_back(std::move(site));
    }
  }
  std::ranges::stable_sort(sites, {}, &Site::missing);
  return sites;
}

void CallGraph::refresh() {
  for_each_index(aligned_.size(), state_.threads, [&](size_t i, unsigned) {
    const OldProgram::Function& caller = state_.old.functions()[i];
    const llvm::ArrayRef<Name> successors = state_.pairs.successors(caller.name);
    aligned_[i].resize(successors.size());
    for (const auto& [successor, aligned] : llvm::zip(successors, aligned_[i])) {
      if (caller.callees.empty() || state_.build.locations(successor) == nullptr) continue;
      const size_t open_calls = count_open_calls(caller, successor);
      if (std::exchange(aligned.open_calls, open_calls) != open_calls)
        aligned.sites =
            open_calls == 0 ? std::vector<Site>() : align_caller(caller.name, successor);
    }
  });
}

/// Visits each successor of each caller of `from`, with the sites that replace those calls.
void CallGraph::for_each_caller(Name from,
                                llvm::function_ref<void(Name, llvm::ArrayRef<Site>)> visit) const {
  for (const Name caller :
       llvm::ArrayRef(state_.old[from].callers).take_front(kStructure.max_compared)) {
    const size_t index = &state_.old[caller] - state_.old.functions().data();
    for (const auto& [successor, aligned] :
         llvm::zip(state_.pairs.successors(caller), aligned_[index])) {
      if (state_.build.locations(successor) == nullptr) continue;
      const auto sites = std::ranges::equal_range(aligned.sites, from, {}, &Site::missing);
      visit(successor, {sites.data(), sites.size()});
    }
  }
}

CallGraph::Neighbourhood CallGraph::neighbourhood(Name from, Name replacement) const {
  Neighbourhood result{from, {}};
  for_each_caller(from, [&](Name new_name, llvm::ArrayRef<Site> sites) {
    if (result.callers.size() == kStructure.max_relatives) return;
    for (const Site& site : sites) {
      result.shared_a_pointer |= site.prototype != 0 && site.had_other_callees;
      if (site.prototype != 0 && !llvm::is_contained(result.prototypes, site.prototype))
        result.prototypes.push_back(site.prototype);
    }
    // A call through a pointer names no candidate.
    if (!sites.empty() &&
        llvm::all_of(sites, [](const Site& site) { return site.callees.empty(); }))
      return;
    Neighbourhood::Caller caller{new_name, {}};
    for (const Site& site : sites) {
      for (const Name callee : site.callees) {
        if (caller.replacements.size() < kStructure.max_relatives &&
            !llvm::is_contained(caller.replacements, callee))
          caller.replacements.push_back(callee);
      }
    }
    if (replacement == Name::kNone || llvm::is_contained(caller.replacements, replacement))
      result.callers.push_back(std::move(caller));
  });
  return result;
}

llvm::SmallVector<Name> CallGraph::replacements(const Neighbourhood& from) const {
  llvm::SmallSetVector<Name, 8> found;
  for (const Neighbourhood::Caller& caller : from.callers) found.insert_range(caller.replacements);
  for (const uint16_t prototype : from.prototypes) {
    const auto same = uncalled_.find(prototype);
    if (same != uncalled_.end() && same->second.size() == 1) found.insert(same->second.front());
  }
  return {found.begin(), found.end()};
}

std::vector<CallGraph::Site> CallGraph::unexplained_sites(Name from) const {
  const auto is_successor = [&](Name callee) {
    return llvm::is_contained(state_.pairs.successors(from), callee);
  };
  std::vector<Site> result;
  for_each_caller(from, [&](Name /*new_name*/, llvm::ArrayRef<Site> sites) {
    for (const Site& site : sites) {
      if (result.size() < kStructure.max_compared && llvm::none_of(site.callees, is_successor))
        result.push_back(site);
    }
  });
  return result;
}

void CallGraph::find_neighbours(const Neighbourhood& from, std::vector<Name>& found) const {
  const auto offer = [&](llvm::ArrayRef<Name> names) {
    if (names.size() > kStructure.max_compared) return;
    const auto free =
        llvm::make_filter_range(names, [&](Name name) { return !state_.pairs.is_taken(name); });
    if (llvm::hasNItemsOrLess(free, kStructure.max_neighbours)) llvm::append_range(found, free);
  };
  for (const uint16_t prototype : from.prototypes) {
    if (const auto same = uncalled_.find(prototype); same != uncalled_.end()) offer(same->second);
  }
  for (const Neighbourhood::Caller& caller : from.callers) {
    offer(caller.replacements);
    offer(calls_.callees(caller.new_name));
    for (const Name wrapper : caller.replacements) {
      if (calls_.callees(wrapper).size() <= kStructure.max_wrapper_callees)
        offer(calls_.callees(wrapper));
    }
  }
  for (const Name callee :
       llvm::ArrayRef(state_.old[from.name].callees).take_front(kStructure.max_relatives)) {
    const Name target = state_.counterpart(callee);
    if (target == Name::kNone) continue;
    offer(calls_.callers(target));
    // The only call of a function may have moved into a helper.
    if (calls_.callers(target).size() == 1 && state_.is_new(calls_.callers(target).front()))
      offer(calls_.callers(calls_.callers(target).front()));
  }
}

/// A function that was there before has callers of its own, which never called the old function.
float CallGraph::share_of_new_callers(Name from, Name to) const {
  float known = 0;
  float called = 0;
  for (const Name caller : calls_.callers(to).take_front(kStructure.max_compared)) {
    const OldProgram::Function* old = state_.profiled_as(caller);
    if (old == nullptr) continue;
    known += 1;
    called += std::ranges::binary_search(old->callees, from, std::cref(state_.order)) ? 1 : 0;
  }
  return known == 0 ? -1 : called / known;
}

/// If the old function was called through pointers, the new one must have the type of such a call.
/// The fewer other candidates have that type and no direct caller, the more this says.
float CallGraph::fit_to_pointers(const Neighbourhood& from, const Build::Function& to) const {
  if (from.prototypes.empty() || to.prototype == 0) return -1;
  if (!llvm::is_contained(from.prototypes, to.prototype)) return from.callers.empty() ? 0 : -1;
  const auto alike = uncalled_.find(to.prototype);
  if (!calls_.callers(to.name).empty() || alike == uncalled_.end()) return -1;
  return (1 + 1 / static_cast<float>(alike->second.size())) / 2;
}

void CallGraph::add_evidence(const Neighbourhood& from, Name to, Evidence& evidence) const {
  if (!from.callers.empty()) {
    evidence.callers = share_of(from, [&](const Neighbourhood::Caller& caller) {
      return calls_.calls(caller.new_name, to);
    });
    evidence.call_sites = share_of(from, [&](const Neighbourhood::Caller& caller) {
      return llvm::is_contained(caller.replacements, to);
    });
  }
  evidence.new_callers = share_of_new_callers(from.name, to);
  evidence.prototype = fit_to_pointers(from, *state_.build.find(to));
  const ProfiledBody* body = state_.old.body(from.name);
  const symbols::LocationTable* locations = state_.build.locations(to);
  if (body == nullptr || locations == nullptr) return;
  add_callee_evidence(state_, calls_, from.name, to, evidence);
  evidence.body = body_similarity(state_, *body, *locations);
}

void CallGraph::add_distant_callers(const Neighbourhood& from, Name to, Evidence& evidence) const {
  if (from.callers.empty()) return;
  const llvm::ArrayRef<Name> between = calls_.callers(to).take_front(kStructure.max_relatives);
  evidence.other_call_sites = share_of(from, [&](const Neighbourhood::Caller& caller) {
    return !caller.replacements.empty() && llvm::none_of(caller.replacements, [&](Name callee) {
      return callee == to || calls_.calls(callee, to);
    });
  });
  evidence.distant_callers = share_of(from, [&](const Neighbourhood::Caller& caller) {
    return !calls_.calls(caller.new_name, to) &&
           llvm::any_of(between, [&](Name other) { return calls_.calls(caller.new_name, other); });
  });
}

}  // namespace profpipe::match

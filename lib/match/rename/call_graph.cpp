#include "match/rename/call_graph.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include <algorithm>

#include "match/align/body_alignment.h"
#include "match/rename/helpers.h"
#include "match/rename/tuning.h"
#include "support/parallel.h"

namespace profpipe::match {
namespace {

constexpr const auto& kStructure = kRenameTuning.structure;

bool is_missing(const MatchState& state, Name name) {
  return state.old.has(name) && state.build.find(name) == nullptr;
}

/// For each old anchor, the gap of the new function that it belongs in.
std::vector<CallGraph::Gap> gaps_around(const MatchState& state, const Anchors& from,
                                        const Anchors& to, llvm::ArrayRef<uint32_t> targets) {
  std::vector<CallGraph::Gap> gaps(from.size());
  size_t last_kept = 0;
  uint64_t first_key = 0;
  for (size_t i = 0; i < from.size(); ++i) {
    if (targets[i] != kUnaligned && keeps_a_call(state, from[i], to[targets[i]])) {
      // A kept call ends the gap of the anchors before it, and starts the next.
      first_key = to[targets[i]].location.key();
      for (size_t earlier = last_kept; earlier < i; ++earlier) gaps[earlier].last_key = first_key;
      last_kept = i;
    }
    gaps[i].first_key = first_key;
  }
  return gaps;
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
  const std::vector<Gap> gaps = gaps_around(state_, body.anchors, anchors, aligned);
  std::vector<Site> sites;
  for (size_t i = 0; i < aligned.size(); ++i) {
    for (const Name callee : body.anchors[i].callees) {
      if (!is_missing(state_, callee)) continue;
      Site site{.missing = callee,
                .callees = {},
                .had_other_callees = body.anchors[i].callees.size() > 1};
      if (signed_offset(body.anchors[i].location.offset, state_.has_probes) >= 0)
        site.gap = gaps[i];
      if (aligned[i] != kUnaligned) site.callees = anchors[aligned[i]].callees;
      site.is_indirect = aligned[i] != kUnaligned && anchors[aligned[i]].calls_indirectly;
      if (site.is_indirect) site.prototype = anchors[aligned[i]].prototype;
      // A call that is aligned with no call may have moved, if a new function has its base name.
      if (site.callees.empty()) site.callees = new_namesakes(callee, successor);
      site.callees.truncate(std::min(site.callees.size(), kStructure.max_relatives));
      sites.push_back(std::move(site));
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
      if (std::exchange(aligned.open_calls, open_calls) == open_calls) continue;
      aligned.sites.clear();
      if (open_calls == 0) continue;
      const symbols::Site* call =
          find_call_of_helper(state_, *state_.old.body(caller.name), *state_.build.find(successor));
      aligned.helper = call == nullptr ? Name::kNone : call->callee;
      aligned.sites = align_caller(caller.name, call == nullptr ? successor : call->callee);
    }
  });
}

/// Visits each successor of each caller of `from`, with its helper and the sites that replace those
/// calls.
void CallGraph::for_each_caller(
    Name from, llvm::function_ref<void(Name, Name, llvm::ArrayRef<Site>)> visit) const {
  for (const Name caller :
       llvm::ArrayRef(state_.old[from].callers).take_front(kStructure.max_compared)) {
    const size_t index = &state_.old[caller] - state_.old.functions().data();
    for (const auto& [successor, aligned] :
         llvm::zip(state_.pairs.successors(caller), aligned_[index])) {
      if (state_.build.locations(successor) == nullptr) continue;
      const auto sites = std::ranges::equal_range(aligned.sites, from, {}, &Site::missing);
      visit(successor, aligned.helper, {sites.data(), sites.size()});
    }
  }
}

CallGraph::Neighbourhood CallGraph::neighbourhood(Name from, Name replacement) const {
  Neighbourhood result{from, {}};
  for_each_caller(from, [&](Name new_name, Name helper, llvm::ArrayRef<Site> sites) {
    if (result.callers.size() == kStructure.max_relatives) return;
    for (const Site& site : sites) {
      result.shared_a_pointer |= site.prototype != 0 && site.had_other_callees;
      if (site.prototype != 0 && !llvm::is_contained(result.prototypes, site.prototype))
        result.prototypes.push_back(site.prototype);
    }
    // A call through a pointer names no candidate.
    if (llvm::any_of(sites, std::mem_fn(&Site::is_indirect)) &&
        llvm::all_of(sites, [](const Site& site) { return site.callees.empty(); }))
      return;
    Neighbourhood::Caller caller{.new_name = new_name, .helper = helper};
    for (const Site& site : sites) {
      if (site.gap && caller.gaps.size() < kStructure.max_relatives)
        caller.gaps.push_back(*site.gap);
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
    if (uncalled(prototype).size() == 1) found.insert(uncalled(prototype).front());
  }
  return {found.begin(), found.end()};
}

std::vector<CallGraph::Site> CallGraph::unexplained_sites(Name from) const {
  const auto is_successor = [&](Name callee) {
    return llvm::is_contained(state_.pairs.successors(from), callee);
  };
  std::vector<Site> result;
  for_each_caller(from, [&](Name /*new_name*/, Name /*helper*/, llvm::ArrayRef<Site> sites) {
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
  for (const uint16_t prototype : from.prototypes) offer(uncalled(prototype));
  for (const Neighbourhood::Caller& caller : from.callers) {
    offer(caller.replacements);
    offer(calls_.callees(caller.new_name));
    if (caller.helper != Name::kNone) offer(calls_.callees(caller.helper));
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

llvm::ArrayRef<Name> CallGraph::uncalled(uint16_t prototype) const {
  const auto found = uncalled_.find(prototype);
  if (found == uncalled_.end()) return {};
  return found->second;
}

}  // namespace profpipe::match

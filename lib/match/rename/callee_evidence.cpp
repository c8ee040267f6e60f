#include "match/rename/callee_evidence.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include <algorithm>

#include "match/rename/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kStructure = kRenameTuning.structure;

/// The successor of a callee of `from` that `to` calls, or Name::kNone.
Name shared_callee(const MatchState& state, const CallIndex& calls, Name from, Name to,
                   Name callee) {
  if (callee == from) return calls.calls(to, to) ? to : Name::kNone;
  for (const Name target : state.counterparts(callee))
    if (calls.calls(to, target)) return target;
  return Name::kNone;
}

/// A function, and those that it calls and that have no counterpart in the profile.
llvm::SmallVector<Name> with_helpers(const MatchState& state, const CallIndex& calls, Name name) {
  llvm::SmallVector<Name> parts = {name};
  for (const Name callee : calls.callees(name).take_front(kStructure.max_compared)) {
    if (callee != name && state.is_new(callee) && parts.size() <= kStructure.max_relatives)
      parts.push_back(callee);
  }
  return parts;
}

/// The callees of an old function, if they are few enough for it to be a wrapper.
llvm::ArrayRef<Name> wrapped_by(const MatchState& state, Name name) {
  if (!state.old.has(name) || state.old[name].callees.size() > kStructure.max_wrapper_callees)
    return {};
  return state.old[name].callees;
}

/// The share of the old callees that the new function calls. Additional new callees count for
/// little, because a profile lacks the calls that never ran or were optimized away.
float callee_similarity(const MatchState& state, const CallIndex& calls, Name from, Name to) {
  const auto old_callees =
      llvm::ArrayRef(state.old[from].callees).take_front(kStructure.max_relatives);
  const auto new_callees = calls.callees(to);
  const size_t visible = llvm::count_if(new_callees.take_front(kStructure.max_compared),
                                        [&](Name callee) { return state.is_visible(callee); });
  if (old_callees.empty())
    return visible == 0 ? kStructure.both_are_leaves : kStructure.only_old_is_leaf;
  const bool calls_indirectly = llvm::any_of(
      llvm::ArrayRef(state.build.locations(to)->sites).take_front(kStructure.max_compared),
      [](const symbols::Site& site) { return site.calls_indirectly; });
  float found = 0;
  size_t through_pointers = 0;
  for (const Name callee : old_callees) {
    const Token base = state.tokenizer.base(callee);
    if (shared_callee(state, calls, from, to, callee) != Name::kNone) {
      found += 1;
    } else if (base != kNoToken &&
               llvm::any_of(new_callees.take_front(kStructure.max_compared),
                            [&](Name other) { return state.tokenizer.base(other) == base; })) {
      found += kStructure.callee_with_same_base;
    } else if (const Name target = state.counterpart(callee);
               calls_indirectly && target != Name::kNone && calls.callers(target).empty()) {
      ++through_pointers;
    }
  }
  // The targets that only a pointer reaches count as one callee.
  const float indirect = through_pointers > 0 ? 1 : 0;
  const auto extra =
      static_cast<float>(visible - std::min(visible, state.old[from].callees.size()));
  return (found + indirect) / (static_cast<float>(old_callees.size() - through_pointers) +
                               indirect + kStructure.extra_callee * extra);
}

/// Fills in the evidence about kept and rare callees. Here a call also counts if it has moved into
/// a new helper of `to`, or if the old callee was a wrapper that is now bypassed.
void add_shared_callees(const MatchState& state, const CallIndex& calls, Name from, Name to,
                        Evidence& evidence) {
  const llvm::SmallVector<Name> parts = with_helpers(state, calls, to);
  const auto find = [&](Name callee) {
    for (const Name part : parts) {
      const Name shared = shared_callee(state, calls, from, part, callee);
      if (shared != Name::kNone) return shared;
    }
    return Name::kNone;
  };
  const llvm::ArrayRef<Name> callees = state.old[from].callees;
  float surviving = 0;
  float kept = 0;
  float rarity = 0;
  llvm::SmallSetVector<Name, 8> counted;  // Several wrappers may lead to one function.
  for (const Name callee : callees.take_front(kStructure.max_relatives)) {
    Name shared = find(callee);
    for (const Name wrapped : wrapped_by(state, callee)) {
      if (shared == Name::kNone && !state.used_to_call(from, state.counterpart(wrapped)))
        shared = find(wrapped);
    }
    if (shared != Name::kNone) {
      surviving += 1;
      kept += 1;
      if (counted.insert(shared)) rarity += 1 / static_cast<float>(calls.callers(shared).size());
    } else if (const Name target = callee == from ? to : state.counterpart(callee);
               target != Name::kNone && !calls.callers(target).empty()) {
      // A function that only pointers reach is left out, since it cannot show who calls it.
      surviving += 1;
    }
  }
  if (surviving > 0) evidence.kept_callees = kept / surviving;
  // Rarity is for the few calls that a profile shows. Old symbols list all of them, and so many
  // instances of templates have one caller that the evidence would count twice.
  if (!callees.empty() && state.old_build.locations(from) == nullptr)
    evidence.rare_callees = std::min(1.0F, rarity / kStructure.full_rarity);
}

}  // namespace

void add_callee_evidence(const MatchState& state, const CallIndex& calls, Name from, Name to,
                         Evidence& evidence) {
  evidence.callees = callee_similarity(state, calls, from, to);
  add_shared_callees(state, calls, from, to, evidence);
}

}  // namespace profpipe::match

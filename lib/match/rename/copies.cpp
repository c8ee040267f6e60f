#include "match/rename/copies.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <set>

#include "match/align/body_alignment.h"
#include "match/rename/body_evidence.h"
#include "match/rename/callee_evidence.h"
#include "match/rename/name_evidence.h"
#include "match/source/changes.h"
#include "support/parallel.h"

namespace profpipe::match {
namespace {

/// An old function that has kept its name, and a new one that is called in its place.
using Replacement = std::pair<Name, Name>;

bool may_be_original(const MatchState& state, Name name) {
  return state.pairs.tier(name) == Tier::kSameName && state.old[name].weight > 0 &&
         state.pool.has_text(name) && state.old.body(name) != nullptr &&
         state.build.locations(name) != nullptr;
}

std::vector<Replacement> replacements_in(const MatchState& state, Name caller) {
  const ProfiledBody* body = state.old.body(caller);
  const Build::Function* successor = state.build.find(state.pairs.target(caller));
  if (body == nullptr || successor == nullptr || successor->has_name_collision ||
      llvm::none_of(successor->locations.sites, [&](const symbols::Site& site) {
        return state.has_unpaired_code(site.callee);
      }))
    return {};
  const Anchors anchors = anchors_of(successor->locations);
  const Alignment alignment = align_body(state, *body, *successor, anchors);
  std::vector<Replacement> found;
  for (const auto& [anchor, target] : llvm::zip(body->anchors, alignment.targets)) {
    if (target == kUnaligned || anchor.callees.size() != 1 || anchors[target].callees.size() != 1)
      continue;
    // In optimized code, one copy of a call through a pointer may have become direct.
    if (anchors[target].calls_indirectly) continue;
    const Name original = anchor.callees.front();
    const Name copy = anchors[target].callees.front();
    if (may_be_original(state, original) && state.has_unpaired_code(copy))
      found.emplace_back(original, copy);
  }
  return found;
}

/// A copy is judged like the part of a split function that has taken over one caller. Its name
/// says little, since a new overload may as well be a wrapper or do something else.
Candidate evaluate(const MatchState& state, const CallIndex& calls, Name original, Name copy) {
  const ProfiledBody& body = *state.old.body(original);
  const Build::Function& function = *state.build.find(copy);
  Candidate candidate{.to = copy,
                      .tier = Tier::kSplit,
                      .evidence = {.callers = 1, .call_sites = 1},
                      .old_callers = 1,
                      .old_callees = state.old[original].callees.size()};
  Evidence& evidence = candidate.evidence;
  add_name_evidence(state.tokenizer, NameFeatures(state.tokenizer.tokenize(original)),
                    NameFeatures(state.tokenizer.tokenize(copy)), evidence);
  add_callee_evidence(state, calls, original, copy, evidence);
  evidence.body = body_similarity(state, body, function.locations);
  add_alignment(state, body, function, candidate);
  // The diff has not replaced the original's definition or most of its uses, so only the text
  // counts.
  if (const auto source =
          state.changes == nullptr ? std::nullopt : state.changes->compare(original, function))
    evidence.source = source->text->similarity;
  candidate.confidence = confidence_of_part(candidate);
  return candidate;
}

}  // namespace

void pair_copies(MatchState& state, const Overrides& overrides, float min_confidence) {
  std::vector<std::vector<Replacement>> by_caller(state.old.functions().size());
  for_each_index(by_caller.size(), state.threads, [&](size_t i, unsigned) {
    by_caller[i] = replacements_in(state, state.old.functions()[i].name);
  });
  std::vector<std::pair<Name, Candidate>> found;
  std::set<Replacement> seen;
  for (const std::vector<Replacement>& replacements : by_caller) {
    for (const auto& [original, copy] : replacements) {
      if (seen.emplace(original, copy).second && !overrides.forbids(original, copy))
        found.push_back({original, {.to = copy}});
    }
  }
  if (found.empty()) return;

  const CallIndex calls(state.build, state.pool, state.order);
  // A function that calls the original is a wrapper of it.
  std::erase_if(found, [&](const auto& one) { return calls.calls(one.second.to, one.first); });
  for_each_index(found.size(), state.threads, [&](size_t i, unsigned) {
    found[i].second = evaluate(state, calls, found[i].first, found[i].second.to);
  });
  std::ranges::stable_sort(found, std::greater(),
                           [](const auto& one) { return one.second.confidence; });
  for (const auto& [original, copy] : found) {
    if (copy.confidence < min_confidence || state.pairs.is_taken(copy.to)) continue;
    state.pairs.add(original, copy.to, copy.tier);
    std::vector<Candidate>& chosen = state.pairs.explanations[original].chosen;
    if (chosen.empty())
      chosen.push_back({.to = original, .tier = Tier::kSameName, .confidence = 1});
    chosen.push_back(copy);
  }
}

}  // namespace profpipe::match

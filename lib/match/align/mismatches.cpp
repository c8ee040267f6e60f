#include "match/align/mismatches.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace profpipe::match {
namespace {

/// Whether a call that is missing from its old location appears at one where the profile lacks
/// it.
bool has_moved_calls(const Sides& sides, const Path& unmoved) {
  llvm::DenseSet<Name> missing;
  std::vector<bool> is_found(sides.new_items.size());
  for (const auto& [i, j] : unmoved) {
    if (sides.old_items[i].anchor == nullptr) continue;
    is_found[j] = sides.share_a_call(*sides.old_items[i].anchor, *sides.new_items[j].anchor);
    if (is_found[j]) continue;
    for (const Name callee : sides.old_items[i].anchor->callees)
      missing.insert(sides.problem.rename(callee));
  }
  for (const auto& [j, item] : llvm::enumerate(sides.new_items)) {
    if (item.anchor != nullptr && !is_found[j] &&
        llvm::any_of(item.anchor->callees, [&](Name callee) { return missing.contains(callee); }))
      return true;
  }
  return false;
}

/// Whether conditional tail calls explain all mismatches. Such a call is merged into the
/// preceding branch, so the profile has it on the branch's line and has a count of 0 on its own.
bool are_tail_calls(const Sides& sides, const Path& unmoved, const Mismatches& mismatches) {
  llvm::DenseSet<Name> made_later;
  size_t explained = 0;
  size_t idle_calls = 0;
  for (const auto& [i, j] : llvm::reverse(unmoved)) {
    const Anchor* a = sides.old_items[i].anchor;
    const Anchor* b = sides.new_items[j].anchor;
    if (a == nullptr) continue;
    if (a->callees.empty() && !b->callees.empty() && a->count == 0) {
      ++idle_calls;
      made_later.insert(b->callees.begin(), b->callees.end());
    } else if (a->callees.size() == 1 && b->callees.empty() && !b->calls_indirectly) {
      explained += made_later.count(sides.problem.rename(a->callees.front()));
    }
  }
  return explained == mismatches.strays && idle_calls == mismatches.others;
}

/// Whether the only mismatches are profiled calls that the new function does not list at their
/// locations, and optimization explains them.
bool only_hides_calls(const Sides& sides, const Path& unmoved, const Mismatches& mismatches) {
  if (mismatches.strays == 0 || mismatches.gone + mismatches.other_calls > 0) return false;
  return sides.problem.is_optimized ? !has_moved_calls(sides, unmoved)
                                    : are_tail_calls(sides, unmoved, mismatches);
}

Mismatches count_mismatches(const Sides& sides, const Path& unmoved) {
  Mismatches mismatches;
  auto next = unmoved.begin();
  for (size_t i = 0; i < sides.old_items.size(); ++i) {
    const Anchor* a = sides.old_items[i].anchor;
    const Anchor* b = next != unmoved.end() && next->first == i
                          ? sides.new_items[next++->second].anchor
                          : nullptr;
    // The prologue has no location in the IR, so its absence is not a mismatch.
    if (a == nullptr || (sides.old_items[i].line <= 0 && a->callees.empty())) continue;
    if (b == nullptr) {
      ++mismatches.strays;
      ++mismatches.gone;
    } else if (!a->callees.empty() && !b->calls_indirectly && !sides.share_a_call(*a, *b)) {
      ++(b->callees.empty() ? mismatches.strays : mismatches.other_calls);
    } else if ((a->callees.empty() && !b->callees.empty()) ||
               (a->shape != 0 && b->shape != 0 && a->shape != b->shape)) {
      ++mismatches.others;
    }
  }
  return mismatches;
}

}  // namespace

Mismatches find_mismatches(const Sides& sides, const Path& unmoved) {
  const Mismatches found = count_mismatches(sides, unmoved);
  return !sides.problem.of_probes && only_hides_calls(sides, unmoved, found) ? Mismatches() : found;
}

}  // namespace profpipe::match

#include "match/rename/replacements.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <set>

#include "match/rename/tuning.h"

namespace profpipe::match {

bool has_taken_calls(const Candidate& candidate) {
  return candidate.evidence.call_sites >= kRenameTuning.pairing.min_folded_call_sites ||
         (candidate.evidence.prototype == 1 && !candidate.shared_a_pointer);
}

std::optional<Candidate> Replacements::best(const MissingFunction& missing,
                                            llvm::function_ref<bool(Name)> is_wanted) const {
  const CallGraph::Neighbourhood neighbourhood = graph_.neighbourhood(missing.name);
  std::optional<Candidate> result;
  for (const Name to : graph_.replacements(neighbourhood)) {
    const std::optional<Candidate> scored =
        is_wanted(to) ? search_.evaluate(missing, neighbourhood, to) : std::nullopt;
    if (scored && (!result || scored->score > result->score)) result = scored;
  }
  return result;
}

std::vector<Candidate> Replacements::parts(const MissingFunction& missing) const {
  // A weaker tier never overrules a stronger one, or a new wrapper could take a function's
  // samples.
  const Tier weakest = std::max(state_.pairs.tier(missing.name), Tier::kSubstitution);
  std::vector<Candidate> found;
  for (const CallGraph::Site& site : graph_.unexplained_sites(missing.name)) {
    if (const std::optional<Candidate> twin = twin_at(missing, site)) {
      if (std::ranges::count(found, twin->to, &Candidate::to) == 0) found.push_back(*twin);
      continue;
    }
    std::optional<Candidate> strongest;
    for (const Name to : site.callees) {
      if (state_.pairs.is_taken(to)) continue;
      const std::optional<Candidate> scored =
          search_.evaluate(missing, graph_.neighbourhood(missing.name, to), to);
      if (scored && scored->tier <= weakest && (!strongest || is_stronger(*scored, *strongest)))
        strongest = scored;
    }
    if (!strongest || std::ranges::count(found, strongest->to, &Candidate::to) > 0) continue;
    strongest->confidence = confidence_of_part(*strongest);
    if (strongest->confidence >= min_confidence_) found.push_back(*strongest);
  }
  std::ranges::stable_sort(found, is_stronger);
  if (found.size() > 1 || state_.pairs.is_paired(missing.name)) return found;
  if (std::vector<Candidate> rivals = rivals_with_own_sites(missing); rivals.size() > 1)
    return rivals;
  return found.empty() ? distant_parts(missing) : found;
}

bool Replacements::divide_callers(const Candidate& a, const Candidate& b) const {
  return a.tier == Tier::kStructure && a.evidence.callers > 0 && b.evidence.callers > 0 &&
         search_.are_twins(a.to, b.to);
}

/// A free twin of a successor that is called at a site. It is as likely a part as that successor
/// is.
std::optional<Candidate> Replacements::twin_at(const MissingFunction& missing,
                                               const CallGraph::Site& site) const {
  if (state_.pairs.tier(missing.name) != Tier::kStructure) return std::nullopt;
  const Candidate& first = state_.pairs.explanations.at(missing.name).chosen.front();
  for (const Name to : site.callees) {
    if (state_.pairs.is_taken(to) || !search_.are_twins(first.to, to)) continue;
    std::optional<Candidate> twin =
        search_.evaluate(missing, graph_.neighbourhood(missing.name), to);
    if (!twin) continue;
    twin->confidence = first.confidence;
    return twin;
  }
  return std::nullopt;
}

/// The confident candidates that each have one of the old function's call sites to themselves. They
/// do not compete, so none should have held another back.
std::vector<Candidate> Replacements::rivals_with_own_sites(const MissingFunction& missing) const {
  std::vector<Candidate> rivals = missing.candidates;
  std::erase_if(rivals, [&](const Candidate& rival) {
    return rival.confidence < min_confidence_ || rival.tier != missing.candidates.front().tier ||
           state_.pairs.is_taken(rival.to);
  });
  if (rivals.size() < 2) return {};
  std::set<Name> owners;
  for (const CallGraph::Site& site : graph_.unexplained_sites(missing.name)) {
    auto called = llvm::make_filter_range(
        rivals, [&](const Candidate& rival) { return llvm::is_contained(site.callees, rival.to); });
    if (llvm::hasSingleElement(called)) owners.insert(called.begin()->to);
  }
  std::erase_if(rivals, [&](const Candidate& rival) { return !owners.contains(rival.to); });
  return rivals;
}

/// The sure candidates that the old callers reach through different functions, if there are
/// several. The optimizer merges the calls of such functions, so the profile has no site for
/// each.
std::vector<Candidate> Replacements::distant_parts(const MissingFunction& missing) const {
  std::vector<Candidate> found;
  std::set<Name> between;
  for (Candidate part : missing.candidates) {
    part.confidence = confidence_of_part(part);
    if (part.evidence.distant_callers <= 0 || part.confidence < kRenameTuning.confidence.sure)
      continue;
    for (const Name caller : graph_.calls().callers(part.to))
      if (!between.insert(caller).second) return {};
    found.push_back(part);
  }
  return found.size() > 1 ? found : std::vector<Candidate>();
}

std::optional<Candidate> Replacements::merged_into(const MissingFunction& missing) const {
  const std::optional<Candidate> found = best(missing, [&](Name to) {
    return state_.pairs.is_taken(to) &&
           (search_.shares_base_name(missing, to) || !state_.old.has(to));
  });
  return found && has_taken_calls(*found) && found->confidence >= min_confidence_ ? found
                                                                                  : std::nullopt;
}

}  // namespace profpipe::match

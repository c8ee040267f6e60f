#include "match/rename/search.h"

#include <algorithm>

#include "match/rename/body_evidence.h"
#include "match/rename/callee_evidence.h"
#include "match/rename/caller_evidence.h"
#include "match/rename/name_evidence.h"
#include "match/rename/tuning.h"
#include "match/source/changes.h"
#include "match/tuning.h"
#include "names/suffix.h"
#include "support/sort_unique.h"

namespace profpipe::match {
namespace {

/// Whether each list of template arguments has a word that the other lacks. Otherwise a parameter
/// was only added to the template or removed from it.
bool replaces_arguments(const NameFeatures& a, const NameFeatures& b) {
  return !std::ranges::includes(a.nested_arguments, b.nested_arguments) &&
         !std::ranges::includes(b.nested_arguments, a.nested_arguments);
}

float layout_evidence(llvm::ArrayRef<Name> same_layout, Name to) {
  if (same_layout.empty()) return -1;
  return llvm::is_contained(same_layout, to) ? 1 / static_cast<float>(same_layout.size()) : 0;
}

}  // namespace

CandidateSearch::CandidateSearch(const MatchState& state, const Overrides& overrides,
                                 const CallGraph& graph)
    : state_(state),
      overrides_(overrides),
      graph_(graph),
      index_(state, free_functions()),
      layouts_(state),
      twins_(state, graph.calls()),
      positions_(state) {}

/// Whether the old symbols show that a function did little but call another, whose body it may
/// since have taken over.
bool CandidateSearch::was_wrapper(Name name, Name of) const {
  const symbols::LocationTable* old = state_.old_build.locations(name);
  return old != nullptr && old->sites.size() <= kTuning.affinity.max_wrapper_size &&
         std::ranges::count(old->sites, of, &symbols::Site::callee) > 0;
}

std::vector<Name> CandidateSearch::free_functions() const {
  std::vector<Name> names;
  for (const Build::Function& function : state_.build.functions()) {
    if (!state_.pairs.is_taken(function.name) && state_.is_added(function.name))
      names.push_back(function.name);
  }
  std::ranges::sort(names, std::cref(state_.order));
  return names;
}

bool CandidateSearch::may_pair(const MissingFunction& missing, Name to) {
  // Overloads can be merged into one that was there before, which then has its own pair.
  const bool is_merged = state_.pairs.is_taken(to) && state_.pool.has_text(to);
  if (!(is_merged || state_.is_added(to) || was_wrapper(to, missing.name)) ||
      overrides_.forbids(missing.name, to))
    return false;
  // A parallel region resembles the function that it came from, but counts other code.
  if (state_.pool.has_text(missing.name) &&
      names::is_parallel_region(state_.pool.text(missing.name)) !=
          names::is_parallel_region(state_.pool.text(to)))
    return false;
  // A function that is inlined everywhere may still exist although nm does not list it. Its counts
  // must then not go to an overload.
  const bool may_be_unlisted = state_.build.lacks_inlined() &&
                               state_.old_build.functions().empty() &&
                               !state_.old[missing.name].has_out_of_line_copy;
  return !may_be_unlisted ||
         (missing.tokenized && index_.features(to).whole_hash == missing.expected->whole_hash);
}

bool CandidateSearch::shares_base_name(const MissingFunction& missing, Name to) const {
  const Token base = state_.tokenizer.base(to);
  return missing.tokenized && (base == missing.original->base || base == missing.expected->base);
}

Tier CandidateSearch::tier_of(const MissingFunction& missing, Name to) {
  if (!shares_base_name(missing, to)) return Tier::kStructure;
  const NameFeatures& features = index_.features(to);
  const auto stem = [&](Name name) { return names::without_suffixes(state_.pool.text(name)); };
  if (features.name_hash == missing.original->name_hash)
    return stem(to) == stem(missing.name) ? Tier::kSuffix : Tier::kSignature;
  if (features.name_hash == missing.expected->name_hash) return Tier::kSubstitution;
  const bool has_same_arguments = features.arguments_hash == missing.original->arguments_hash ||
                                  features.arguments_hash == missing.expected->arguments_hash;
  return has_same_arguments && !features.arguments.empty() ? Tier::kTemplateArguments
                                                           : Tier::kBaseName;
}

void CandidateSearch::compare_names(const MissingFunction& missing, Candidate& candidate) {
  const NameFeatures& expected = *missing.expected;
  const NameFeatures& features = index_.features(candidate.to);
  add_name_evidence(state_.tokenizer, expected, features, candidate.evidence);
  if (candidate.tier != Tier::kStructure) candidate.evidence.base_name = 1;
  candidate.is_other_instance = missing.original->scope == features.scope &&
                                replaces_arguments(expected, features) &&
                                replaces_arguments(*missing.original, features);
}

std::optional<Candidate> CandidateSearch::evaluate(const MissingFunction& missing,
                                                   const CallGraph::Neighbourhood& neighbourhood,
                                                   Name to) {
  if (!may_pair(missing, to)) return std::nullopt;
  Candidate candidate{to, tier_of(missing, to)};
  const Build::Function& function = *state_.build.find(to);
  // A profile lacks the functions of the C library, so such a one only seems to be new.
  if (candidate.tier == Tier::kStructure && !function.is_defined) return std::nullopt;
  if (missing.expected) compare_names(missing, candidate);
  const ProfiledBody* body = state_.old.body(missing.name);
  candidate.never_ran = body != nullptr && state_.old[missing.name].weight == 0;
  candidate.has_old_symbols = state_.old_build.locations(missing.name) != nullptr;
  candidate.shared_a_pointer = neighbourhood.shared_a_pointer;
  candidate.old_callers = neighbourhood.callers.size();
  // Instances of a template are twins too, but their names tell them apart.
  add_caller_evidence(state_, graph_, neighbourhood,
                      candidate.tier == Tier::kStructure ? twins_.of(to) : llvm::ArrayRef<Name>(),
                      candidate);
  if (body != nullptr && state_.build.locations(to) != nullptr) {
    add_callee_evidence(state_, graph_.calls(), missing.name, to, candidate.evidence);
    candidate.evidence.body = body_similarity(state_, *body, function.locations);
  }
  if (state_.changes != nullptr)
    state_.changes->add_evidence(missing.name, function, candidate.evidence);
  if (candidate.tier == Tier::kStructure) {
    candidate.old_callees = state_.old[missing.name].callees.size();
    candidate.aligned_code = body == nullptr ? 0 : static_cast<float>(body->anchors.size());
    candidate.evidence.layout = layout_evidence(missing.same_layout, to);
    candidate.evidence.position = positions_.compare(missing.name, function);
  }
  if (!is_plausible(candidate)) return std::nullopt;
  if (candidate.tier == Tier::kStructure && candidate.evidence.body >= 0) {
    add_alignment(state_, *body, function, candidate);
    if (!is_plausible(candidate)) return std::nullopt;
  }
  candidate.score = score_of(candidate);
  if (candidate.tier == Tier::kSuffix && names::is_fragment(state_.pool.text(missing.name)))
    candidate.score -= kRenameTuning.scoring.fragment_penalty;
  candidate.confidence = confidence_of(candidate);
  return candidate;
}

/// A function and a helper that only it calls are two parts of one successor, and not rivals. The
/// outer one stands for both, as it would if it had kept its name, unless it is a doubtful
/// candidate and the helper a better one.
void CandidateSearch::drop_helpers(std::vector<Candidate>& candidates) const {
  llvm::SmallVector<Name> dropped;
  for (const Candidate& helper : candidates) {
    const llvm::ArrayRef<Name> callers = graph_.calls().callers(helper.to);
    if (helper.tier != Tier::kStructure || callers.size() != 1 ||
        graph_.calls().calls(helper.to, callers[0]))
      continue;
    const auto outer = std::ranges::find(candidates, callers[0], &Candidate::to);
    if (outer == candidates.end() || outer->tier != Tier::kStructure) continue;
    const float enough = std::min(helper.confidence, kRenameTuning.confidence.sure);
    dropped.push_back(outer->confidence >= enough ? helper.to : outer->to);
  }
  std::erase_if(candidates,
                [&](const Candidate& one) { return llvm::is_contained(dropped, one.to); });
}

void CandidateSearch::collect(MissingFunction& missing, Tier weakest) {
  const CallGraph::Neighbourhood neighbourhood = graph_.neighbourhood(missing.name);
  std::vector<Name> found;
  missing.is_search_complete = !missing.tokenized || index_.find(*missing.expected, found);
  if (missing.tokenized && missing.expected->whole_hash != missing.original->whole_hash)
    index_.find(*missing.original, found);
  graph_.find_neighbours(neighbourhood, found);
  if (weakest >= Tier::kStructure) {
    missing.same_layout = layouts_.find(missing.name);
    llvm::append_range(found, missing.same_layout);
    if (state_.changes != nullptr) state_.changes->find_successors(missing.name, found);
  }

  std::vector<std::tuple<Tier, uint32_t, Name>> ranked;
  for (const Name to : found) {
    if (state_.pairs.is_taken(to) || !(state_.is_added(to) || was_wrapper(to, missing.name)))
      continue;
    if (const Tier tier = tier_of(missing, to); tier <= weakest)
      ranked.emplace_back(tier, state_.order.rank(to), to);
  }
  sort_unique(ranked);

  // Scoring is the costly part, so a weaker tier is scored only while there are few candidates.
  const size_t kept = kRenameTuning.pairing.candidates_kept;
  std::vector<Candidate> candidates;
  for (const auto& [tier, rank, to] : ranked) {
    if (candidates.size() >= kept && tier != candidates.back().tier) break;
    if (const std::optional<Candidate> scored = evaluate(missing, neighbourhood, to))
      candidates.push_back(*scored);
  }
  drop_helpers(candidates);
  std::ranges::stable_sort(candidates, is_stronger);
  missing.candidates.assign(candidates.begin(),
                            candidates.begin() + std::min(candidates.size(), kept));
}

}  // namespace profpipe::match

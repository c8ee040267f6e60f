#include "match/rename/candidate.h"

#include <algorithm>
#include <cmath>

#include "match/rename/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kScoring = kRenameTuning.scoring;
constexpr const auto& kStructural = kRenameTuning.structural;
constexpr const auto& kConfidence = kRenameTuning.confidence;

/// A similarity above the term's neutral value counts for a candidate, and one below against it.
float weighted(float similarity, RenameTuning::Scoring::Term term) {
  return similarity < 0 ? 0 : term.weight * (similarity - term.neutral);
}

float name_score(const Evidence& e) {
  return weighted(e.scope, kScoring.scope) + weighted(e.arguments, kScoring.arguments) +
         weighted(e.signature, kScoring.signature);
}

float caller_score(const Evidence& e) {
  return weighted(e.callers, kScoring.callers) + weighted(e.call_sites, kScoring.call_sites) +
         weighted(e.new_callers, kScoring.new_callers);
}

float content_score(const Evidence& e) {
  return weighted(e.callees, kScoring.callees) + weighted(e.body, kScoring.body) +
         weighted(e.source, kScoring.source) + weighted(e.definition, kScoring.definition);
}

const RenameTuning::Confidence::Model& model_of(Tier tier) {
  if (tier <= Tier::kSubstitution) return kConfidence.same_qualified_name;
  return tier == Tier::kTemplateArguments ? kConfidence.same_arguments : kConfidence.same_base_name;
}

const RenameTuning::Confidence::Competition& competition_in(Tier tier) {
  return tier < Tier::kStructure ? kConfidence.within_base_name : kConfidence.across_base_names;
}

/// Evidence that can only count in one direction is 0 if it is unknown.
float known(float similarity) { return std::max(similarity, 0.0F); }

float root_of(float similarity) { return similarity < 0 ? similarity : std::sqrt(similarity); }

float log_odds_of_callers(const Candidate& candidate) {
  const Evidence& e = candidate.evidence;
  const auto count = [&](float share) {
    return std::log1p(known(share) * static_cast<float>(candidate.old_callers));
  };
  return kStructural.nearby_calls * known(e.nearby_calls) +
         kStructural.call_sites * known(e.call_sites) +
         kStructural.other_call_sites * known(e.other_call_sites) +
         kStructural.distant_callers * known(e.distant_callers) +
         kStructural.agreeing_callers * count(e.callers) +
         kStructural.lost_callers * count(1 - e.callers - known(e.distant_callers)) +
         weighted(e.new_callers, kStructural.new_callers) +
         (e.prototype == 0 ? kStructural.wrong_prototype
                           : weighted(e.prototype, kStructural.prototype));
}

float log_odds_of_content(const Candidate& candidate) {
  const Evidence& e = candidate.evidence;
  return weighted(e.callees, kStructural.callees) +
         weighted(e.kept_callees, kStructural.kept_callees) *
             std::log1p(static_cast<float>(candidate.old_callees)) +
         kStructural.rare_callees * std::sqrt(known(e.rare_callees)) +
         weighted(e.body, kStructural.body) + weighted(e.alignment, kStructural.alignment) +
         kStructural.aligned_code * std::log1p(candidate.aligned_code) +
         kStructural.added_code * std::log1p(candidate.added_code) +
         kStructural.lost_calls * std::log1p(candidate.lost_calls) +
         weighted(e.layout, kStructural.layout) + weighted(e.position, kStructural.position) +
         weighted(e.source, kStructural.source) +
         std::min(weighted(e.source, kStructural.unrelated_source), 0.0F) +
         weighted(root_of(e.mentions), kStructural.mentions) +
         std::max(weighted(e.renamed_uses, kStructural.renamed_uses), 0.0F);
}

float structural_log_odds(const Candidate& candidate) {
  const Evidence& e = candidate.evidence;
  const float odds = kStructural.bias + kStructural.name * name_score(e) +
                     known(e.base_name) * (kStructural.base_name +
                                           kStructural.base_name_in_place * known(e.call_sites)) +
                     log_odds_of_callers(candidate) + log_odds_of_content(candidate);
  if (candidate.has_old_symbols) return odds + kStructural.old_symbols;
  return candidate.never_ran ? odds + kStructural.never_ran : odds;
}

float base_name_log_odds(const Candidate& candidate) {
  const Evidence& e = candidate.evidence;
  const RenameTuning::Confidence::Model& model = model_of(candidate.tier);
  const bool is_called_in_place = candidate.tier == Tier::kBaseName && e.call_sites == 1;
  return model.bias + model.name * name_score(e) + model.callers * caller_score(e) +
         model.content * content_score(e) + (is_called_in_place ? kConfidence.called_in_place : 0);
}

float log_odds(const Candidate& candidate) {
  const Evidence& e = candidate.evidence;
  if (candidate.tier <= Tier::kSuffix) return kNoRival;
  float odds = candidate.tier >= Tier::kStructure ? structural_log_odds(candidate)
                                                  : base_name_log_odds(candidate);
  if (e.callers > 0) return odds;
  if (candidate.is_other_instance) odds += kConfidence.uncalled_instance;
  if (candidate.tier == Tier::kBaseName && e.scope < kScoring.scope.neutral && e.signature < 1)
    odds += kConfidence.uncalled_namesake;
  return odds;
}

float probability(float log_odds) {
  return std::min(kConfidence.ceiling, std::round(100 / (1 + std::exp(-log_odds))) / 100);
}

}  // namespace

float score_of(const Candidate& candidate) {
  if (candidate.tier >= Tier::kStructure) return log_odds(candidate);
  const Evidence& e = candidate.evidence;
  return name_score(e) + caller_score(e) + content_score(e);
}

bool is_plausible(Candidate candidate) {
  Evidence& e = candidate.evidence;
  if (candidate.tier < Tier::kTemplateArguments) return true;
  if (candidate.tier < Tier::kStructure) {
    return e.body < 0 ||
           name_score(e) + caller_score(e) + content_score(e) > kScoring.min_with_base_name;
  }
  if (e.definition == 0) return false;
  // Without bodies to compare, every caller must agree and the base names must share a word.
  if (e.body < 0 && e.source < 0) return e.call_sites == 1 && e.base_name > 0;
  if (e.body >= 0 && e.alignment < 0) e.alignment = 1;
  return confidence_of(candidate) >= kStructural.minimum;
}

float confidence_of(const Candidate& candidate, float lead) {
  // Of two candidates that tie, each is right half of the time at best.
  const float rival = std::exp(-competition_in(candidate.tier).lead * lead);
  return probability(-std::log(std::exp(-log_odds(candidate)) + rival));
}

float confidence_of_part(const Candidate& candidate) {
  return probability(log_odds(candidate) + competition_in(candidate.tier).part);
}

bool is_stronger(const Candidate& a, const Candidate& b) {
  return a.tier != b.tier ? a.tier < b.tier : a.score > b.score;
}

}  // namespace profpipe::match

#include "match/rename/candidate.h"

#include <algorithm>
#include <cmath>

#include "match/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kScoring = kTuning.scoring;
constexpr const auto& kConfidence = kTuning.confidence;

/// A similarity above the term's neutral value counts for a candidate, and one below against it.
float weighted(float similarity, Tuning::Scoring::Term term) {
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

const Tuning::Confidence::Model& model_of(Tier tier) {
  if (tier <= Tier::kSubstitution) return kConfidence.same_qualified_name;
  if (tier == Tier::kTemplateArguments) return kConfidence.same_arguments;
  return tier == Tier::kBaseName ? kConfidence.same_base_name : kConfidence.other_base_name;
}

/// The terms that only the model for other base names has.
float structural_log_odds(const Candidate& candidate) {
  constexpr const auto& kTerms = kConfidence.structural;
  const Evidence& e = candidate.evidence;
  const float agreeing_callers =
      std::max((e.callers + e.call_sites) / 2, 0.0F) * static_cast<float>(candidate.old_callers);
  const float odds = kTerms.rare_callees * std::sqrt(std::max(e.rare_callees, 0.0F)) +
                     kTerms.agreeing_callers * std::log1p(agreeing_callers) +
                     weighted(e.alignment, kTerms.alignment) +
                     weighted(e.prototype, kTerms.prototype);
  if (candidate.has_old_symbols) return odds + kTerms.old_symbols;
  return candidate.never_ran ? odds + kTerms.never_ran : odds;
}

float log_odds(const Candidate& candidate) {
  const Evidence& e = candidate.evidence;
  if (candidate.tier <= Tier::kSuffix) return kNoRival;
  const Tuning::Confidence::Model& model = model_of(candidate.tier);
  float odds = model.bias + model.base_name * std::max(e.base_name, 0.0F) +
               model.name * name_score(e) + model.callers * caller_score(e) +
               model.content * content_score(e);
  if (candidate.tier == Tier::kBaseName && e.call_sites == 1) odds += kConfidence.called_in_place;
  if (candidate.tier >= Tier::kStructure) odds += structural_log_odds(candidate);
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
  return name_score(e) + caller_score(e) + content_score(e) +
         weighted(e.base_name, kScoring.base_name);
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
  return confidence_of(candidate) >= kConfidence.structural.minimum;
}

float confidence_of(const Candidate& candidate, float lead) {
  // Of two candidates that tie, each is right half of the time at best.
  const float rival = std::exp(-model_of(candidate.tier).lead * lead);
  return probability(-std::log(std::exp(-log_odds(candidate)) + rival));
}

float confidence_of_part(const Candidate& candidate) {
  return probability(log_odds(candidate) + model_of(candidate.tier).part);
}

bool is_stronger(const Candidate& a, const Candidate& b) {
  return a.tier != b.tier ? a.tier < b.tier : a.score > b.score;
}

}  // namespace profpipe::match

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

float log_odds(const Candidate& candidate) {
  const Evidence& e = candidate.evidence;
  if (candidate.tier <= Tier::kSuffix) return kNoRival;
  const Tuning::Confidence::Model& model = model_of(candidate.tier);
  float odds = model.bias + model.base_name * std::max(e.base_name, 0.0F) +
               model.name * name_score(e) + model.callers * caller_score(e) +
               model.content * content_score(e);
  if (candidate.tier == Tier::kBaseName && e.call_sites == 1) odds += kConfidence.called_in_place;
  if (candidate.tier >= Tier::kStructure) {
    odds += kConfidence.rare_callees * std::max(e.rare_callees, 0.0F);
    if (candidate.never_ran) odds += kConfidence.never_ran;
  }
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

float score_of(const Evidence& e) {
  return name_score(e) + caller_score(e) + content_score(e) +
         weighted(e.base_name, kScoring.base_name);
}

bool is_plausible(Tier tier, const Evidence& e) {
  if (tier < Tier::kTemplateArguments) return true;
  if (tier < Tier::kStructure) {
    return e.body < 0 ||
           name_score(e) + caller_score(e) + content_score(e) > kScoring.min_with_base_name;
  }
  if (e.definition == 0) return false;
  // Without bodies to compare, every caller must agree and the base names must share a word.
  if (e.body < 0 && e.source < 0) return e.call_sites == 1 && e.base_name > 0;
  const float content = content_score(e) + weighted(e.base_name, kScoring.structural_base_name);
  const float total = content + caller_score(e) + name_score(e) * kScoring.structural_name_share;
  return content > kScoring.min_structural_content && total > kScoring.min_structural_total;
}

float confidence_of(const Candidate& candidate, float lead) {
  // Of two candidates that tie, each is right half of the time at best.
  const float rival = std::exp(-kConfidence.lead * lead);
  return probability(-std::log(std::exp(-log_odds(candidate)) + rival));
}

float confidence_of_part(const Candidate& candidate) {
  return probability(log_odds(candidate) + kConfidence.part);
}

bool is_stronger(const Candidate& a, const Candidate& b) {
  return a.tier != b.tier ? a.tier < b.tier : a.score > b.score;
}

}  // namespace profpipe::match

#include "match/rename/candidate.h"

#include "match/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kScoring = kTuning.scoring;

/// A similarity above the term's neutral value counts for a candidate, and one below against it.
float weighted(float similarity, Tuning::Scoring::Term term) {
  return similarity < 0 ? 0 : term.weight * (similarity - term.neutral);
}

float name_score(const Evidence& e) {
  return weighted(e.scope, kScoring.scope) + weighted(e.arguments, kScoring.arguments) +
         weighted(e.signature, kScoring.signature);
}

float caller_score(const Evidence& e) {
  return weighted(e.callers, kScoring.callers) + weighted(e.call_sites, kScoring.call_sites);
}

float content_score(const Evidence& e) {
  return weighted(e.callees, kScoring.callees) + weighted(e.body, kScoring.body);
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
  // Without bodies to compare, every caller must agree and the base names must share a word.
  if (e.body < 0) return e.call_sites == 1 && e.base_name > 0;
  const float content = content_score(e) + weighted(e.base_name, kScoring.structural_base_name);
  const float total = content + caller_score(e) + name_score(e) * kScoring.structural_name_share;
  return content > kScoring.min_structural_content && total > kScoring.min_structural_total;
}

bool is_stronger(const Candidate& a, const Candidate& b) {
  return a.tier != b.tier ? a.tier < b.tier : a.score > b.score;
}

}  // namespace profpipe::match

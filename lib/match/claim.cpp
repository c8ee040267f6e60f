#include "match/claim.h"

namespace profpipe::match {
namespace {

/// Evidence counts for a claim if it is above `neutral`, and against it if below.
float weighted(float likeness, float weight, float neutral) {
  return likeness < 0 ? 0 : weight * (likeness - neutral);
}

float name_score(const Evidence& e) {
  return weighted(e.scope, 2, 0.4F) + weighted(e.arguments, 2, 0.5F) +
         weighted(e.signature, 1.5F, 0.5F);
}

float place_score(const Evidence& e) {
  return weighted(e.callers, 3, 0.3F) + weighted(e.call_sites, 1.5F, 0);
}

float content_score(const Evidence& e) {
  return weighted(e.callees, 2.5F, 0.4F) + weighted(e.body, 3, 0.6F);
}

}  // namespace

float score_of(const Evidence& e) {
  return name_score(e) + place_score(e) + content_score(e) + weighted(e.base_name, 2, 1);
}

bool is_plausible(Tier tier, const Evidence& e) {
  if (tier < Tier::kTemplateArguments) return true;
  if (tier < Tier::kStructure)
    return e.body < 0 || name_score(e) + place_score(e) + content_score(e) > -0.8F;
  const float content = content_score(e) + weighted(e.base_name, 2, 0);
  if (e.body < 0) return e.call_sites == 1 && e.base_name > 0;
  return content > -0.3F && content + place_score(e) + name_score(e) / 2 > 2.2F;
}

bool is_stronger(const Claim& a, const Claim& b) {
  return a.tier != b.tier ? a.tier < b.tier : a.score > b.score;
}

}  // namespace profpipe::match

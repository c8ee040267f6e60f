#include "match/rename/candidate.h"

#include "support.h"

namespace profpipe::testing {
namespace {

using match::Evidence;
using match::Tier;

constexpr Evidence with_the_base_name(float rest) {
  return {.base_name = 1,
          .scope = rest,
          .arguments = rest,
          .signature = rest,
          .callers = rest,
          .call_sites = rest,
          .callees = rest,
          .body = rest};
}

constexpr Evidence kAllAgrees = with_the_base_name(1);
constexpr Evidence kOnlyTheBaseNameAgrees = with_the_base_name(0);

float score_of(const Evidence& evidence) {
  return match::score_of({.tier = Tier::kBaseName, .evidence = evidence});
}

bool is_plausible(Tier tier, const Evidence& evidence) {
  return match::is_plausible({.tier = tier, .evidence = evidence});
}

TEST(Scoring, UnknownEvidenceCountsForNothing) {
  EXPECT_EQ(score_of(Evidence{}), 0);
  EXPECT_LT(score_of(Evidence{.callers = 0}), 0);
  EXPECT_GT(score_of(Evidence{.callers = 1}), 0);
}

TEST(Scoring, EveryKindOfEvidenceAffectsTheScore) {
  EXPECT_NEAR(score_of(kAllAgrees), 9, 0.5);
  for (const auto field :
       {&Evidence::scope, &Evidence::arguments, &Evidence::signature, &Evidence::callers,
        &Evidence::call_sites, &Evidence::callees, &Evidence::body}) {
    Evidence weaker = kAllAgrees;
    weaker.*field = 0.5F;
    EXPECT_LT(score_of(weaker), score_of(kAllAgrees));
  }
}

TEST(Scoring, TheSameQualifiedNameIsAlwaysPlausible) {
  for (const Tier tier : {Tier::kSuffix, Tier::kSignature, Tier::kSubstitution})
    EXPECT_TRUE(is_plausible(tier, kOnlyTheBaseNameAgrees)) << name_of(tier);
}

TEST(Scoring, ABaseNameSufficesUnlessTheBodyIsKnownAndAllElseDisagrees) {
  Evidence evidence = kOnlyTheBaseNameAgrees;
  EXPECT_FALSE(is_plausible(Tier::kBaseName, evidence));
  evidence.body = -1;
  EXPECT_TRUE(is_plausible(Tier::kBaseName, evidence));
}

TEST(Scoring, CallersAloneDoNotMakeAStructuralCandidate) {
  Evidence evidence = {.base_name = 0, .callers = 1, .call_sites = 1, .callees = 0, .body = 0};
  EXPECT_FALSE(is_plausible(Tier::kStructure, evidence));
  evidence.callees = evidence.body = 1;
  EXPECT_TRUE(is_plausible(Tier::kStructure, evidence));
}

TEST(Scoring, AStructuralCandidateWithoutABodyNeedsEveryCallSiteAndASharedWord) {
  EXPECT_TRUE(is_plausible(Tier::kStructure, {.base_name = 0.4F, .call_sites = 1}));
  EXPECT_FALSE(is_plausible(Tier::kStructure, {.base_name = 0, .call_sites = 1}));
  EXPECT_FALSE(is_plausible(Tier::kStructure, {.base_name = 0.4F, .call_sites = 0.9F}));
}

TEST(Scoring, RareCalleesRaiseTheConfidenceAndAFunctionThatNeverRanLowersIt) {
  const match::Candidate plain{.tier = Tier::kStructure,
                               .evidence = {.callers = 1, .call_sites = 1, .body = 1}};
  match::Candidate with_rare_callees = plain;
  with_rare_callees.evidence.rare_callees = 1;
  match::Candidate never_ran = plain;
  never_ran.never_ran = true;
  EXPECT_GT(confidence_of(with_rare_callees), confidence_of(plain));
  EXPECT_LT(confidence_of(never_ran), confidence_of(plain));
}

TEST(Scoring, StructuralEvidenceCountsOnlyForOtherBaseNames) {
  for (const auto field : {&Evidence::alignment, &Evidence::prototype, &Evidence::distant_callers,
                           &Evidence::kept_callees, &Evidence::mentions, &Evidence::position}) {
    match::Candidate poor{.evidence = {.callers = 1, .callees = 0.6F, .body = 0.7F},
                          .old_callees = 1};
    match::Candidate good = poor;
    poor.evidence.*field = 0;
    good.evidence.*field = 1;
    poor.tier = good.tier = Tier::kStructure;
    EXPECT_GT(confidence_of(good), confidence_of(poor));
    poor.tier = good.tier = Tier::kBaseName;
    EXPECT_EQ(confidence_of(good), confidence_of(poor));
  }
}

TEST(Scoring, TheTierOutranksTheScore) {
  const match::Candidate by_signature{.tier = Tier::kSignature, .score = -1};
  const match::Candidate by_structure{.tier = Tier::kStructure, .score = 9};
  EXPECT_TRUE(is_stronger(by_signature, by_structure));
  EXPECT_FALSE(is_stronger(by_structure, by_signature));
  EXPECT_TRUE(is_stronger(by_structure, {.tier = Tier::kStructure, .score = 8}));
  EXPECT_FALSE(is_stronger(by_structure, by_structure));
}

}  // namespace
}  // namespace profpipe::testing

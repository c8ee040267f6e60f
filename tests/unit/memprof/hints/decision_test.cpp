#include "memprof/hints/decision.h"

#include "memprof/contexts.h"
#include "support.h"
#include "support/text.h"

namespace profpipe::testing {
namespace {

using namespace memprof;

using ::testing::UnorderedElementsAre;

struct Result : Decision {
  std::vector<std::string> fates = {};  // Each is "STACK BYTES FATE".
};

/// Decides the one site that all of `contexts` allocate at.
Result decide_site(const std::vector<Context>& contexts, const Settings& settings = {}) {
  const Profile profile = profile_of(contexts);
  Result result{decide(group_sites(profile, Grouping::kLeaf).matched.at(0), profile, settings)};
  for (const Outcome& outcome : result.outcomes) {
    const uint32_t entry = outcome.member.entry;
    result.fates.push_back(concat(stack_of(profile, entry), " ",
                                  profile.entries()[entry].counters[kTotalSize], " ",
                                  word_for(outcome.fate, kFateNames)));
  }
  return result;
}

TEST(MemProfDecision, ContextsOfOneTypeGetASingleHint) {
  const Result all_cold = decide_site({cold("ab", 1), cold("ac", 2)});
  EXPECT_EQ(all_cold.verdict, Verdict::kSingle);
  EXPECT_EQ(all_cold.hint, Type::kCold);
  EXPECT_EQ(all_cold.cold_from(), 100);
  EXPECT_THAT(all_cold.fates, UnorderedElementsAre("ab 1 hinted", "ac 2 hinted"));

  const Result none_cold = decide_site({not_cold("ab", 1), not_cold("ac", 2)});
  EXPECT_EQ(none_cold.verdict, Verdict::kSingle);
  EXPECT_EQ(none_cold.hint, Type::kNotCold);
}

TEST(MemProfDecision, HotMixedWithNotColdIsHintedNotCold) {
  Context hot = not_cold("ab", 9);
  hot.counters.set(kTotalLifetimeAccessDensity, 1'000'000);
  EXPECT_EQ(decide_site({hot}, {.hints_hot = true}).hint, Type::kHot);
  const Result mixed = decide_site({hot, not_cold("ac", 1)}, {.hints_hot = true});
  EXPECT_EQ(mixed.hint, Type::kNotCold);
  EXPECT_THAT(mixed.fates, UnorderedElementsAre("ab 9 ignored", "ac 1 hinted"));
}

TEST(MemProfDecision, ColdDominatesFromExactlyTheThreshold) {
  const std::vector<Context> contexts = {cold("ab", 80), not_cold("ac", 20)};
  const Result at = decide_site(contexts, {.cold_threshold = 80});
  EXPECT_EQ(at.verdict, Verdict::kDominant);
  EXPECT_THAT(at.fates, UnorderedElementsAre("ab 80 hinted", "ac 20 ignored"));

  const Result above = decide_site(contexts, {.cold_threshold = 81});
  EXPECT_EQ(above.verdict, Verdict::kAmbiguous);
  EXPECT_EQ(above.cold_from(), 80);
  EXPECT_THAT(above.fates, UnorderedElementsAre("ab 80 cloning", "ac 20 cloning"));
}

TEST(MemProfDecision, PrunesAllButTheDeepestNotColdContext) {
  const std::vector<Context> contexts = {cold("abc", 1), not_cold("abd", 2), not_cold("ae", 3)};
  EXPECT_THAT(decide_site(contexts).fates,
              UnorderedElementsAre("abc 1 cloning", "abd 2 cloning", "ae 3 pruned"));
  EXPECT_THAT(decide_site(contexts, {.keeps_not_cold = true}).fates,
              UnorderedElementsAre("abc 1 cloning", "abd 2 cloning", "ae 3 cloning"));
}

TEST(MemProfDecision, DiscardsNotColdContextsBelowAMostlyColdCallSite) {
  const Result result = decide_site({cold("abc", 90), not_cold("abd", 10), not_cold("ae", 500)},
                                    {.callsite_threshold = 90});
  EXPECT_THAT(result.fates,
              UnorderedElementsAre("abd 10 discarded", "abc 90 cloning", "ae 500 cloning"));
  EXPECT_EQ(result.outcomes.at(0).cold_percent, 90);
}

TEST(MemProfDecision, TheLargerOfTwoContextsWithOneStackDecides) {
  const Result result = decide_site({not_cold("ab", 5, 0), cold("ab", 6, 1)});
  EXPECT_EQ(result.hint, Type::kCold);
  EXPECT_EQ(result.total_bytes, 6U);
  EXPECT_THAT(result.fates, ElementsAre("ab 6 hinted", "ab 5 duplicate"));
}

TEST(MemProfDecision, NotColdWinsATieInEitherOrder) {
  EXPECT_EQ(decide_site({cold("ab", 5, 0), not_cold("ab", 5, 1)}).hint, Type::kNotCold);
  EXPECT_EQ(decide_site({not_cold("ab", 5, 0), cold("ab", 5, 1)}).hint, Type::kNotCold);
}

TEST(MemProfDecision, AnUnmatchedSiteStillClassifiesItsContexts) {
  const Decision decision = leave_unmatched({1, {{0, true}}}, profile_of({cold("ab", 1)}), {});
  EXPECT_EQ(decision.verdict, Verdict::kUnmatched);
  EXPECT_EQ(decision.outcomes.at(0).type, Type::kCold);
  EXPECT_EQ(decision.outcomes.at(0).fate, Fate::kUnmatched);
}

}  // namespace
}  // namespace profpipe::testing

#include "memprof/hints/sites.h"

#include <algorithm>

#include "memprof/contexts.h"
#include "support.h"

namespace profpipe::testing {
namespace {

using namespace memprof;

using ::testing::UnorderedElementsAre;

/// Each site becomes "DEPTH: STACK...". A stack in parentheses counts at another site.
std::vector<std::string> describe(const std::vector<Site>& sites, const Profile& profile) {
  std::vector<std::string> lines;
  for (const Site& site : sites) {
    std::vector<std::string> stacks;
    for (const Member member : site.members) {
      const std::string stack = stack_of(profile, member.entry);
      stacks.push_back(member.counts_here ? stack : "(" + stack + ")");
    }
    std::ranges::sort(stacks);
    lines.push_back(concat(site.depth, ":"));
    for (const std::string& stack : stacks) lines.back() += " " + stack;
  }
  return lines;
}

uint64_t hash_of_stack(std::string_view stack) { return hash_of(cold(stack, 0).stack); }

TEST(MemProfSites, EachInlinedCopyOfACallIsASite) {
  const Profile profile =
      profile_of({cold("Abx", 1), cold("Aby", 1), cold("Acx", 1), cold("ad", 1)});
  EXPECT_THAT(describe(group_sites(profile, Grouping::kInline).matched, profile),
              UnorderedElementsAre("2: Abx Aby", "2: Acx", "1: ad"));
  EXPECT_THAT(describe(group_sites(profile, Grouping::kLeaf).matched, profile),
              ElementsAre("1: Abx Aby Acx ad"));
}

TEST(MemProfSites, ContextsWithOneStackShareTheShallowerSite) {
  const Profile profile = profile_of({cold("ABc", 1, 0), cold("Abc", 1, 1)});
  EXPECT_THAT(describe(group_sites(profile, Grouping::kInline).matched, profile),
              ElementsAre("2: ABc Abc"));
}

TEST(MemProfSites, AStackComesBeforeItsExtensions) {
  const Profile profile = profile_of({cold("abcd", 1), cold("ab", 1), cold("abc", 1)});
  const Sites sites = group_sites(profile, Grouping::kLeaf);
  std::vector<std::string> stacks;
  for (const Member member : sites.matched.at(0).members)
    stacks.push_back(stack_of(profile, member.entry));
  EXPECT_THAT(stacks, ElementsAre("ab", "abc", "abcd"));
}

TEST(MemProfSites, AContextThatMatchesTwoCallsCountsAtTheDeeperOne) {
  const Profile profile = profile_of({cold("Abc", 1), cold("xy", 1)});
  Warnings warnings;
  const Sites sites =
      logged_sites(profile, {"log", {{hash_of_stack("abc"), {1, 2}}}}, warnings.warn);
  EXPECT_THAT(describe(sites.matched, profile), UnorderedElementsAre("2: Abc", "1: (Abc)"));
  EXPECT_THAT(describe(sites.unmatched, profile), ElementsAre("1: xy"));
  EXPECT_THAT(warnings.seen, IsEmpty());
}

TEST(MemProfSites, ReportsALogThatDoesNotFitTheProfile) {
  const Profile profile = profile_of({cold("ab", 1)});
  const uint64_t hash = hash_of_stack("ab");
  Warnings warnings;
  logged_sites(profile, {"log", {{hash, {1}}, {7, {1}}}}, warnings.warn);
  EXPECT_THAT(
      warnings.seen,
      ElementsAre("log: the profile lacks 1 of its 2 contexts; was the compile given another?"));
  EXPECT_EQ(error_of([&] { logged_sites(profile, {"log", {{hash, {3}}}}, warnings.warn); }),
            concat("log: context ", hash, " is matched with 3 frames, but has only 2"));
}

}  // namespace
}  // namespace profpipe::testing

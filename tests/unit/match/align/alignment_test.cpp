#include "match/align/alignment.h"

#include <random>
#include <vector>

#include "match/tuning.h"
#include "support.h"

namespace profpipe::testing {
namespace {

using match::Anchor;
using match::Anchors;
using match::kUnaligned;
using names::Name;

constexpr Name kOpen{1};
constexpr Name kRead{2};
constexpr Name kClose{3};

Anchor line(uint32_t offset) { return {.location = {offset}}; }
Anchor call(uint32_t offset, Name callee) { return {.location = {offset}, .callees = {callee}}; }

/// An alignment problem in which every callee keeps its name.
struct Problem {
  Anchors from;
  Anchors to;
  std::vector<symbols::Block> blocks = {};
  bool of_probes = false;
  bool has_same_checksum = false;
  uint32_t ignored_offset = UINT32_MAX;
  const match::LineMap* lines = nullptr;
  bool is_optimized = false;

  match::Alignment align() const {
    return match::align(
        {.old_anchors = from,
         .new_anchors = to,
         .blocks = blocks,
         .of_probes = of_probes,
         .has_same_checksum = has_same_checksum,
         .is_optimized = is_optimized,
         .is_ignored = [this](match::Location at) { return at.offset == ignored_offset; },
         .rename = [](Name name) { return name; },
         .affinity = [](Name a, Name b) { return a == b ? 1.0F : 0.0F; },
         .lines = lines});
  }
};

TEST(Alignment, AnUnchangedFunctionKeepsItsLocations) {
  const match::Alignment result =
      Problem{{line(1), call(3, kRead)}, {line(1), line(2), call(3, kRead)}}.align();
  EXPECT_THAT(result.targets, ElementsAre(0, 2));
  EXPECT_TRUE(result.is_unchanged);
}

TEST(Alignment, LinesShiftWithTheCallsAroundThem) {
  const match::Alignment result = Problem{
      {call(1, kOpen), line(2), line(4), call(5, kClose)},
      {line(1), line(2), call(4, kOpen), line(5), line(6), line(7),
       call(8, kClose)}}.align();
  EXPECT_THAT(result.targets, ElementsAre(2, 3, 5, 6));
  EXPECT_FALSE(result.is_unchanged);
}

TEST(Alignment, ADeletedCallIsLeftUnaligned) {
  const Problem problem{{call(1, kOpen), call(2, kRead), call(3, kClose)},
                        {call(1, kOpen), call(2, kClose)}};
  EXPECT_THAT(problem.align().targets, ElementsAre(0, kUnaligned, 1));
}

TEST(Alignment, ReorderedCallsFollowTheirCallees) {
  const Problem problem{{call(1, kOpen), call(2, kRead), call(3, kClose)},
                        {call(1, kClose), call(2, kOpen), call(3, kRead)}};
  EXPECT_THAT(problem.align().targets, ElementsAre(1, 2, 0));
}

TEST(Alignment, TheTestOfALoopDoesNotBecomeItsIncrement) {
  // A declaration and a while loop have become one for loop.
  const Problem problem{{line(4), line(5), {.location = {5, 1}}, call(6, kRead)},
                        {line(4), {.location = {4, 1}}, {.location = {4, 2}}, call(5, kRead)}};
  EXPECT_EQ(problem.align().targets[2], 1U);
}

TEST(Alignment, InOptimizedCodeAPlainLineAvoidsOneWithDiscriminators) {
  // One line was inserted, and only its discriminator shows which.
  const Problem problem{
      .from = {call(1, kOpen), line(2), call(3, kClose)},
      .to = {call(1, kOpen), line(2), {.location = {2, 1}}, line(3), call(4, kClose)},
      .is_optimized = true};
  EXPECT_THAT(problem.align().targets, ElementsAre(0, 3, 4));
}

TEST(Alignment, LinesSpreadOutInAFunctionThatGrew) {
  // A formatter has moved the body and the brace of each "if" to lines that leave no code.
  const Problem problem{{call(1, kOpen), line(2), line(3), call(4, kClose)},
                        {call(1, kOpen), line(4), line(7), call(10, kClose)}};
  EXPECT_THAT(problem.align().targets, ElementsAre(0, 1, 2, 3));
}

TEST(Alignment, OpcodeHashesIdentifyLinesWithoutCalls) {
  const auto shaped = [](uint32_t offset, uint16_t shape) {
    return Anchor{.location = {offset}, .shape = shape};
  };
  const Problem problem{{shaped(1, 10), shaped(2, 20)},
                        {shaped(1, 30), shaped(2, 10), shaped(3, 20)}};
  EXPECT_THAT(problem.align().targets, ElementsAre(1, 2));
}

TEST(Alignment, CodeThatNeverRanStaysOnTheCallsThatTheProfileCannotShow) {
  // A macro has twelve blocks on one line, of which every second makes a call.
  Problem problem{{line(1)}, {line(1)}};
  std::vector<uint32_t> in_place = {0};
  for (uint32_t discriminator = 1; discriminator <= 12; ++discriminator) {
    problem.to.push_back({.location = {1, discriminator}});
    if (discriminator % 2 != 0) continue;
    problem.to.back().callees = {kRead};
    problem.from.push_back({.location = {1, discriminator}, .count = 0});
    in_place.push_back(discriminator);
  }
  EXPECT_EQ(problem.align().targets, in_place);
}

TEST(Alignment, AnUnchangedLineKeepsItsDiscriminatorsDespiteCallsThatLeftNoTrace) {
  // The first line has the same text, and the second was edited.
  const match::LineMap lines({{0, 1}, {1, 1}, {2, 0.5F}});
  Problem problem{.from = {{.location = {1, 1}, .count = 9}, {.location = {1, 2}, .count = 9}},
                  .to = {{.location = {1, 1}, .callees = {kOpen}},
                         {.location = {1, 2}, .callees = {kRead}},
                         {.location = {1, 3}},
                         {.location = {1, 4}}},
                  .lines = &lines};
  problem.from.push_back(line(2));
  problem.to.push_back(line(2));
  EXPECT_THAT(problem.align().targets, ElementsAre(0, 1, 4));
}

TEST(Alignment, EqualCountsPreferOneBlock) {
  // The call moved by 10 lines, and the line after it by either 9 or 11.
  Problem problem{{call(1, kOpen), line(3)}, {call(11, kOpen), line(12), line(14)}};
  problem.blocks = {{}, {.parent = 0}};
  problem.from[0].count = problem.from[1].count = 100;
  for (const uint32_t same_block : {1U, 2U}) {
    for (Anchor& anchor : problem.to) anchor.block = 1;
    problem.to[0].block = problem.to[same_block].block = 0;
    EXPECT_THAT(problem.align().targets, ElementsAre(0, same_block));
  }
}

/// A hot call has moved to the nearer of two blocks, or to the farther.
Problem hot_line_between(uint32_t nearer, uint32_t farther, std::vector<symbols::Block> blocks) {
  return {{{.location = {0}, .count = 100}, {.location = {3}, .callees = {kRead}, .count = 90}},
          {{.location = {0}, .block = 0},
           {.location = {4}, .callees = {kRead}, .block = nearer},
           {.location = {7}, .callees = {kRead}, .block = farther}},
          std::move(blocks)};
}

TEST(Alignment, AHotLineAvoidsTheBlocksBelowAnUnlikelyOne) {
  const auto below = [](uint8_t percent) {
    return hot_line_between(2, 3, {{}, {0, false, percent}, {1, false, 50}, {0, false, 50}});
  };
  EXPECT_THAT(below(50).align().targets, ElementsAre(0, 1));
  EXPECT_THAT(below(0).align().targets, ElementsAre(0, 2));
}

TEST(Alignment, ACaseOfAVeryLargeSwitchIsNotUnlikely) {
  std::vector<symbols::Block> blocks = {{}, {0, false, 50}};
  blocks.resize(250, {0, false, 0});
  EXPECT_THAT(hot_line_between(2, 1, blocks).align().targets, ElementsAre(0, 1));
}

TEST(Alignment, ACountPrefersCodeToMereJumps) {
  // One of the two lines between the calls was inserted.
  for (const uint32_t with_code : {1U, 2U}) {
    Problem problem{{call(1, kOpen), line(2), call(3, kClose)},
                    {call(1, kOpen), line(2), line(3), call(4, kClose)}};
    problem.to[3 - with_code].is_ignored = true;
    EXPECT_THAT(problem.align().targets, ElementsAre(0, with_code, 3));
  }
}

TEST(Alignment, AnIgnoredLocationIsNeitherAlignedNorAChange) {
  const match::Alignment result =
      Problem{.from = {line(1), line(500)}, .to = {line(1), line(500)}, .ignored_offset = 500}
          .align();
  EXPECT_THAT(result.targets, ElementsAre(0, kUnaligned));
  EXPECT_TRUE(result.is_unchanged);
}

TEST(Alignment, WithProbesTheChecksumDecidesWhetherAFunctionChanged) {
  Problem problem{
      .from = {line(1), call(2, kRead)}, .to = {line(1), call(2, kRead)}, .of_probes = true};
  EXPECT_FALSE(problem.align().is_unchanged);
  problem.has_same_checksum = true;
  EXPECT_TRUE(problem.align().is_unchanged);
}

TEST(Alignment, TheBandOfALargeFunctionFollowsItsUniqueCalls) {
  constexpr uint32_t kCalls = 1000;
  constexpr uint32_t kInserted = 700;
  Problem problem;
  std::vector<uint32_t> expected;
  for (uint32_t i = 1; i <= kInserted; ++i) problem.to.push_back(line(i));
  for (uint32_t i = 1; i <= 2 * kCalls; ++i) {
    problem.from.push_back(i % 2 == 1 ? call(i, Name{i}) : line(i));
    expected.push_back(problem.to.size());
    problem.to.push_back(problem.from.back());
    problem.to.back().location.offset += kInserted;
  }
  EXPECT_EQ(problem.align().targets, expected);
}

TEST(Alignment, TheBandOfALargeFunctionWithoutCallsFollowsTheSpacingOfItsLines) {
  constexpr uint32_t kLines = 3000;
  constexpr uint32_t kInserted = 400;
  std::mt19937 random(1);
  Problem problem;
  std::vector<uint32_t> expected;
  uint32_t offset = 0;
  uint32_t shift = 0;
  for (uint32_t i = 0; i < kLines; ++i) {
    // The inserted lines have no place that an old one could take.
    for (; i == kLines / 2 && shift < kInserted; ++shift)
      problem.to.push_back({.location = {offset + shift + 1, 7}});
    offset += 1 + random() % 3;
    problem.from.push_back(line(offset));
    expected.push_back(problem.to.size());
    problem.to.push_back(line(offset + shift));
  }
  // A few lines next to the insertion are outside the band.
  const std::vector<uint32_t> targets = problem.align().targets;
  size_t wrong = 0;
  for (size_t i = 0; i < kLines; ++i) wrong += targets[i] == expected[i] ? 0 : 1;
  EXPECT_LE(wrong, match::kTuning.band.stride);
}

}  // namespace
}  // namespace profpipe::testing

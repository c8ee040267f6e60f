#include "remarks/compare/compare.h"

#include "remarks/examples.h"
#include "support.h"

namespace profpipe::testing {
namespace {

using namespace remarks;

struct Result {
  std::vector<std::string> changes;  // Each is "+NAME:LINE" or "-NAME:LINE".
  size_t regressions = 0;
  std::vector<std::string> warnings = {};
};

Remark loop(Type type, uint32_t line, uint32_t column = 3) {
  Remark remark = missed(type == Type::kPassed ? "Vectorized" : "Scalar", line);
  remark.type = type;
  remark.pass = "loop-vectorize";
  remark.location->column = column;
  return remark;
}

Result compare_builds(const std::vector<Remark>& before, const std::vector<Remark>& after,
                      const std::string& diff = "") {
  Set old_set;
  Set new_set;
  for (const Remark& remark : before) old_set.add(remark);
  for (const Remark& remark : after) new_set.add(remark);
  Warnings warnings;
  kind::CompareSettings settings{.inputs = {}, .warn = warnings.warn};
  io::Input diff_input = input(diff);
  settings.diff.read(diff_input);
  const Differences differences = compare(old_set, new_set, settings);
  Result result{{}, differences.regressions, warnings.seen};
  for (const Remark& remark : differences.remarks) {
    result.changes.push_back(concat(remark.change == Change::kAdded ? "+" : "-", remark.name, ":",
                                    remark.location->line));
  }
  return result;
}

TEST(RemarkCompare, IgnoresMovedLinesAndRenumberedClones) {
  const Result result =
      compare_builds({missed("A", 1, "f.llvm.12"), missed("B", 5, "_ZN3$_0clEv")},
                     {missed("A", 31, "f.llvm.99"), missed("B", 40, "_ZN3$_1clEv")});
  EXPECT_THAT(result.changes, IsEmpty());
  EXPECT_EQ(result.regressions, 0U);
}

TEST(RemarkCompare, ShowsARemovedRemarkOnItsNewLine) {
  const Result result = compare_builds({missed("A", 10), missed("B", 12)}, {missed("A", 110)});
  EXPECT_THAT(result.changes, ElementsAre("-B:112"));
  EXPECT_EQ(result.regressions, 0U);
}

TEST(RemarkCompare, PrefersAnAnchorInTheSameFunction) {
  const Result result =
      compare_builds({missed("A", 10), missed("B", 20, "g"), missed("C", 22, "g")},
                     {missed("A", 10), missed("C", 52, "g")});
  EXPECT_THAT(result.changes, ElementsAre("-B:50"));
}

TEST(RemarkCompare, ShiftedLinesTellWhichOfEqualRemarksIsNew) {
  const Result result =
      compare_builds({missed("A", 1), missed("B", 5), missed("B", 9)},
                     {missed("A", 3), missed("B", 7), missed("B", 9), missed("B", 11)});
  EXPECT_THAT(result.changes, ElementsAre("+B:9"));
  EXPECT_EQ(result.regressions, 1U);
}

TEST(RemarkCompare, LearnsThePrefixesOfTwoCheckouts) {
  const auto build = [](const char* one, const char* two, const char* three) {
    return std::vector{missed("A", 1, "f", one), missed("B", 1, "f", two),
                       missed("C", 1, "f", three), missed("D", 1, "f", "/usr/include/u.h")};
  };
  const Result result = compare_builds(build("/a/x/u.h", "/a/lib/x/u.h", "/a/m.c"),
                                       build("/ci/b/x/u.h", "/ci/b/lib/x/u.h", "/ci/b/m.c"));
  EXPECT_THAT(result.changes, IsEmpty());
  EXPECT_THAT(result.warnings, IsEmpty());
}

TEST(RemarkCompare, HintsWhenNoFileIsInCommon) {
  EXPECT_THAT(compare_builds({missed("A", 1, "f", "a.c")}, {missed("A", 1, "f", "b.c")}).warnings,
              ElementsAre(HasSubstr("one has a.c and the other b.c; try --prefix-map")));
}

TEST(RemarkCompare, FollowsAFileThatTheDiffRenames) {
  EXPECT_THAT(
      compare_builds({missed("A", 1, "f", "/a/src/x.c")}, {missed("A", 1, "f", "/b/src/y.c")},
                     "diff --git a/src/x.c b/src/y.c\nsimilarity index 100%\n"
                     "rename from src/x.c\nrename to src/y.c\n")
          .changes,
      IsEmpty());
}

TEST(RemarkCompare, ASystemHeaderIsNoFileOfTheDiff) {
  const auto build = [](std::string_view own) {
    return std::vector{missed("A", 1, "f", own), missed("B", 1, "f", "/usr/include/x.h")};
  };
  EXPECT_THAT(compare_builds(build("/home/someone/app/x.h"), build("/home/someone/app/y.h"),
                             "diff --git a/x.h b/y.h\nrename from x.h\nrename to y.h\n")
                  .changes,
              IsEmpty());
}

TEST(RemarkCompare, FindsTwoLoopsThatSwapOutcomes) {
  const Result result = compare_builds({loop(Type::kPassed, 2), loop(Type::kMissed, 5)},
                                       {loop(Type::kMissed, 12), loop(Type::kPassed, 16)});
  EXPECT_THAT(result.changes,
              ElementsAre("-Vectorized:12", "+Scalar:12", "-Scalar:16", "+Vectorized:16"));
  EXPECT_EQ(result.regressions, 1U);
}

TEST(RemarkCompare, NewReasonsTellWhichLoopIsLeft) {
  const auto scalar = [](uint32_t line, std::string_view reason) {
    Remark remark = loop(Type::kMissed, line);
    remark.reasons.push_back({reason, std::nullopt});
    return remark;
  };
  const std::vector before = {loop(Type::kPassed, 2), scalar(5, "Call")};
  EXPECT_EQ(compare_builds(before, {scalar(2, "Call")}).regressions, 0U);
  EXPECT_EQ(compare_builds(before, {scalar(2, "Dependence")}).regressions, 1U);
}

TEST(RemarkCompare, LoopsThatTradePlacesDoNotSwapOutcomes) {
  EXPECT_THAT(compare_builds({loop(Type::kPassed, 2, 3), loop(Type::kMissed, 5, 7)},
                             {loop(Type::kMissed, 2, 7), loop(Type::kPassed, 5, 3)})
                  .changes,
              IsEmpty());
  EXPECT_THAT(compare_builds({loop(Type::kPassed, 2), loop(Type::kMissed, 3)},
                             {loop(Type::kMissed, 2), loop(Type::kPassed, 3)},
                             "--- a/a.c\n+++ b/a.c\n@@ -2,2 +2,2 @@\n-one\n two\n+one\n")
                  .changes,
              IsEmpty());
}

TEST(RemarkCompare, TheDiffPairsCallsToo) {
  const auto inlined = [](uint32_t line) {
    Remark remark = missed("Inlined", line);
    remark.type = Type::kPassed;
    return remark;
  };
  const std::vector before = {inlined(2), missed("Costly", 3), missed("Other", 9)};
  const std::vector after = {missed("Costly", 4), inlined(5), missed("Other", 11)};
  EXPECT_EQ(compare_builds(before, after).regressions, 0U);
  EXPECT_EQ(
      compare_builds(before, after, "--- a/a.c\n+++ b/a.c\n@@ -0,0 +1,2 @@\n+a\n+b\n").regressions,
      1U);
  EXPECT_THAT(compare_builds(before, before, "--- a/a.c\n+++ b/a.c\n@@ -0,0 +1 @@\n+a\n").warnings,
              ElementsAre(HasSubstr("this diff is not used for 'a.c'")));
}

TEST(RemarkCompare, IgnoresSymbolsAndAddressesWithinTexts) {
  const auto build = [](std::string_view frame, std::string_view node) {
    return std::vector{
        with_argument(missed("A", 1, frame.substr(frame.find('_'))), "String", frame),
        with_argument(missed(kGccDetail, 2), "String", node)};
  };
  EXPECT_THAT(compare_builds(build("Function: _ZN1a1b17h1a2b3c4d5e6f7081E", "node 0x29d9 failed"),
                             build("Function: _ZN1a1b17h90f1e2d3c4b5a697E", "node 0x1fcb8 failed"))
                  .changes,
              IsEmpty());
}

TEST(RemarkCompare, ANewCostIsAChangeButNotARegression) {
  const Result result = compare_builds({with_argument(missed("A", 1), "Cost", "300")},
                                       {with_argument(missed("A", 1), "Cost", "310")});
  EXPECT_THAT(result.changes, ElementsAre("-A:1", "+A:1"));
  EXPECT_EQ(result.regressions, 0U);
}

TEST(RemarkCompare, ANewPassedRemarkIsNotARegression) {
  Remark passed = missed("A", 1);
  passed.type = Type::kPassed;
  const Result result = compare_builds({}, {passed, missed("B", 2)});
  EXPECT_THAT(result.changes, ElementsAre("+A:1", "+B:2"));
  EXPECT_EQ(result.regressions, 1U);
}

}  // namespace
}  // namespace profpipe::testing

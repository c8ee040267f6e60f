#include "remarks/compare/compare.h"

#include "remarks/examples.h"
#include "support.h"

namespace profpipe::testing {
namespace {

using namespace remarks;

struct Result {
  std::vector<std::string> changes;  // Each is "+NAME:LINE" or "-NAME:LINE".
  size_t regressions = 0;
};

Result compare_builds(const std::vector<Remark>& before, const std::vector<Remark>& after) {
  Set old_set;
  Set new_set;
  for (const Remark& remark : before) old_set.add(remark);
  for (const Remark& remark : after) new_set.add(remark);
  const Differences differences = compare(old_set, new_set);
  Result result{{}, differences.regressions};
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

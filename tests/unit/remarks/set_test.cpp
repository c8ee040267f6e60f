#include "remarks/set.h"

#include "remarks/examples.h"
#include "support.h"

namespace profpipe::testing {
namespace {

using namespace remarks;

std::vector<Remark> contents(const Set& set) {
  std::vector<Remark> all;
  set.for_each([&](Remark& remark) { all.push_back(remark); });
  return all;
}

TEST(RemarkSet, MergesRepeatsAndKeepsTheGreatestHotnessAndAllReasons) {
  Remark first = missed("N", 3);
  first.hotness = 70;
  first.reasons = {{"B", {}}};
  Remark second = missed("N", 3, "f", "./x/../a.c");
  second.hotness = 50;
  second.demangled = "f()";
  second.reasons = {{"A", {}}, {"B", {}}};
  Set set;
  for (const Remark& remark : {first, second, missed("N", 3)}) set.add(remark);
  const std::vector<Remark> all = contents(set);
  ASSERT_EQ(all.size(), 1U);
  EXPECT_EQ(all[0].hotness, 70U);
  EXPECT_EQ(all[0].demangled, "f()");
  EXPECT_EQ(all[0].location->file, "a.c");
  EXPECT_EQ(all[0].reasons, second.reasons);
}

TEST(RemarkSet, ArgumentsDistinguishRemarks) {
  Set set;
  set.add(with_argument(missed("N", 3), "Callee", "z"));
  set.add(with_argument(missed("N", 3), "Callee", "g"));
  set.add(missed("N", 3));
  const std::vector<Remark> all = contents(set);
  ASSERT_EQ(all.size(), 3U);
  EXPECT_TRUE(all[0].arguments.empty());
  EXPECT_EQ(all[1].arguments.at(0).value, "g");
  EXPECT_EQ(all[2].arguments.at(0).value, "z");
}

TEST(RemarkSet, SortsByFileLineFunctionAndName) {
  Remark unlocated = missed("none", 0);
  unlocated.location.reset();
  Set set;
  for (const Remark& remark : {missed("b.c", 1, "f", "b.c"), missed("10", 10), missed("9g", 9, "g"),
                               missed("9z", 9), missed("9a", 9), unlocated}) {
    set.add(remark);
  }
  std::vector<std::string_view> names;
  set.for_each([&](Remark& remark) { names.push_back(remark.name); });
  EXPECT_THAT(names, ElementsAre("none", "9a", "9z", "9g", "10", "b.c"));
}

TEST(RemarkSet, OwnsItsStrings) {
  std::string name = "before";
  Set set;
  set.add(missed(name, 1));
  name.assign(name.size(), 'x');
  EXPECT_EQ(contents(set).at(0).name, "before");
}

}  // namespace
}  // namespace profpipe::testing

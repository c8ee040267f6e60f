#include "match/program/old_program.h"

#include <utility>
#include <vector>

#include "support.h"

namespace profpipe::testing {
namespace {

using names::Name;

struct OldProgram : ::testing::Test {
  match::OldProgram finish() {
    return std::move(builder).finish(match::Build({}, false, pool), names::Order(pool));
  }

  names::Pool pool;
  Name f = pool.intern("f").name;
  Name g = pool.intern("g").name;
  match::OldProgram::Builder builder{std::vector{f, g}, pool};
};

TEST_F(OldProgram, CopiesPoolTheirLocationsButOnlyTheHottestSuppliesCounts) {
  builder.add_location(builder.add_copy(f, 0, 1, 10), {1}, 10);
  builder.add_location(builder.add_copy(f, 0, 2, 90), {2}, 90);
  builder.add_location(builder.add_copy(f, 0, 3, 5), {2}, 5);
  const match::OldProgram program = finish();
  EXPECT_EQ(program[f].weight, 105U);
  EXPECT_EQ(program[f].entries, 6U);
  const match::Anchors& anchors = program.body(f)->anchors;
  ASSERT_EQ(anchors.size(), 2U);
  EXPECT_EQ(anchors[0].count, std::nullopt);
  EXPECT_EQ(anchors[1].count, 90U);
  EXPECT_EQ(program.body(g), nullptr);
}

TEST_F(OldProgram, EachChecksumHasItsOwnBody) {
  builder.add_copy(f, 111, 1, 10);
  builder.add_copy(f, 222, 1, 20);
  builder.add_call(f, {3}, g);
  const match::OldProgram program = finish();
  EXPECT_EQ(program.body(f)->checksum, 222U);
  ASSERT_EQ(program.bodies().size(), 2U);
  for (const match::ProfiledBody& body : program.bodies())
    EXPECT_THAT(body.anchors.at(0).callees, ElementsAre(g));
  EXPECT_THAT(program[f].callees, ElementsAre(g));
  EXPECT_THAT(program[g].callers, ElementsAre(f));
}

}  // namespace
}  // namespace profpipe::testing

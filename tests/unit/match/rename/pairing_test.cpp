// Pairs and aligns a program that was described directly, without a profile of any kind.
#include "match/rename/pairing.h"

#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <utility>

#include "match/align/location_map.h"
#include "support.h"

namespace profpipe::testing {
namespace {

using names::Name;

match::Build build_of(const std::string& records, names::Pool& pool) {
  const std::string path = concat(::testing::TempDir(), "profpipe-pairing-", getpid());
  std::ofstream(path) << records;
  match::Build build({path}, false, pool);
  std::remove(path.c_str());
  return build;
}

TEST(Pairing, NeedsOnlyADescriptionOfTheOldProgram) {
  names::Pool pool;
  const Name step = pool.intern("_Z4stepi").name;
  const Name main = pool.intern("main").name;
  const match::Build no_build({}, false, pool);
  const match::Build build = build_of(
      R"({"kind":"symbol","function":"main","locations":[{"offset":5,"calls":[{"function":"_Z4stepl"}]},{"offset":6}]})"
      "\n",
      pool);
  const match::Overrides overrides({}, pool);
  const names::Order order(pool);

  match::OldProgram::Builder builder(std::vector{step, main}, pool);
  const auto copy = builder.add_copy(main, 0, 1, 7);
  builder.add_call(copy, {1}, step);
  builder.add_location(copy, {2}, 7);
  const match::OldProgram old = std::move(builder).finish(no_build, order);

  match::MatchState state{pool, order, false, old, no_build, build};
  Warnings warnings;
  pair_functions(state, overrides, warnings.warn);
  EXPECT_THAT(warnings.seen, IsEmpty());
  EXPECT_EQ(state.pairs.tier(main), match::Tier::kSameName);
  EXPECT_EQ(state.pairs.tier(step), match::Tier::kSignature);
  EXPECT_EQ(pool.text(state.pairs.renamed(step)), "_Z4stepl");

  match::LocationMaps maps(state);
  const match::LocationMap& map = maps.find(old.body_index(main, 0));
  EXPECT_EQ(map({1}), match::Location{5});
  EXPECT_EQ(map({2}), match::Location{6});
  EXPECT_FALSE(map({3}));
}

}  // namespace
}  // namespace profpipe::testing

#include "symbols/ordered_results.h"

#include <algorithm>
#include <numeric>

#include "support.h"

namespace profpipe::testing {
namespace {

using symbols::OrderedResults;

TEST(OrderedResults, DoNotDependOnTheOrderInWhichJobsFinish) {
  std::vector<size_t> order(4);
  std::iota(order.begin(), order.end(), 0);
  do {
    std::string actions;
    const std::string records = written([&](stream::Writer& writer) {
      OrderedResults results(order.size(), writer);
      for (const size_t job : order) {
        results.run(job, [&] {
          results.write(job, [&](stream::Writer& to) { to.verbatim(concat(job, "\n")); });
          results.defer(job, [&actions, job] { actions += concat(job); });
        });
      }
    });
    EXPECT_EQ(records, "0\n1\n2\n3\n");
    EXPECT_EQ(actions, "0123");
  } while (std::ranges::next_permutation(order).found);
}

TEST(OrderedResults, ThrowAFailureInItsTurnAndThenStop) {
  std::string actions;
  written([&](stream::Writer& writer) {
    OrderedResults results(4, writer);
    const auto succeed = [&](size_t job) {
      results.run(job, [&] { results.defer(job, [&actions, job] { actions += concat(job); }); });
    };
    succeed(2);
    results.run(1, [] { throw Error("bad"); });
    EXPECT_EQ(error_of([&] { succeed(0); }), "bad");
    succeed(3);
  });
  EXPECT_EQ(actions, "0");
}

}  // namespace
}  // namespace profpipe::testing

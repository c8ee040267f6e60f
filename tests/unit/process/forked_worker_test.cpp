#include "process/forked_worker.h"

#include <chrono>
#include <csignal>

#include "support.h"

namespace profpipe::testing {
namespace {

using namespace std::chrono_literals;

/// Echoes its argument with the number of calls that this process has served.
process::ForkedWorker counting_worker() {
  return process::ForkedWorker([calls = 0](std::string_view argument) mutable {
    if (argument == "die") std::raise(SIGKILL);
    for (volatile bool spins = argument == "spin"; spins;) {
    }
    return concat(argument, ++calls);
  });
}

TEST(ForkedWorker, OneChildServesEveryCall) {
  process::ForkedWorker worker = counting_worker();
  EXPECT_EQ(worker.call("a", 10s), "a1");
  EXPECT_EQ(worker.call("", 10s), "2");
  const std::string large(1 << 20, '\0');
  EXPECT_TRUE(worker.call(large, 10s) == large + "3");
}

TEST(ForkedWorker, ANewChildReplacesOneThatDied) {
  process::ForkedWorker worker = counting_worker();
  EXPECT_EQ(worker.call("a", 10s), "a1");
  EXPECT_EQ(worker.call("die", 10s), std::nullopt);
  EXPECT_EQ(worker.call("b", 10s), "b1");
}

TEST(ForkedWorker, StopsACallThatExceedsItsCpuTime) {
  process::ForkedWorker worker = counting_worker();
  EXPECT_EQ(worker.call("spin", 20ms), std::nullopt);
  EXPECT_EQ(worker.call("a", 10s), "a1");
}

}  // namespace
}  // namespace profpipe::testing

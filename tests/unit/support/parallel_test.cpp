#include "support/parallel.h"

#include <array>
#include <atomic>
#include <numeric>
#include <thread>

#include "support.h"

namespace profpipe::testing {
namespace {

constexpr unsigned kThreads = 4;

TEST(ForEachIndex, RunsEachIndexOnce) {
  std::vector<int> runs(1000);
  for_each_index(runs.size(), kThreads, [&](size_t index, unsigned worker) {
    ++runs[index];
    EXPECT_LT(worker, kThreads);
  });
  EXPECT_THAT(runs, ::testing::Each(1));
}

TEST(ForEachIndex, RethrowsTheLowestIndexEvenIfItFailsLast) {
  std::atomic<bool> has_failed = false;
  const auto task = [&](size_t index, unsigned) {
    while (index == 0 && !has_failed) std::this_thread::yield();
    has_failed = true;
    throw Error("task ", index);
  };
  EXPECT_EQ(error_of([&] { for_each_index(100, kThreads, task); }), "task 0");
}

/// Passes the numbers below 200 through three stages, of which one may fail at piece 50.
struct Pipeline {
  void run(std::string_view failing_stage) {
    const auto pass = [&](std::string_view stage, unsigned worker) {
      if (stage == failing_stage && pieces[worker] == 50) throw Error(stage, " failed");
      std::this_thread::yield();
    };
    const auto read = [&](unsigned worker) {
      pieces[worker] = next++;
      pass("read", worker);
      return pieces[worker] < 200;
    };
    const auto write = [&](unsigned worker) {
      pass("write", worker);
      output.push_back(pieces[worker]);
    };
    run_in_order(kThreads, {read, [&](unsigned worker) { pass("work", worker); }, write});
  }

  int next = 0;
  std::array<int, kThreads> pieces{};
  std::vector<int> output;
};

std::vector<int> numbers_below(size_t count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

TEST(RunInOrder, WritesInTheOrderOfReading) {
  Pipeline pipeline;
  pipeline.run("");
  EXPECT_EQ(pipeline.output, numbers_below(200));
}

TEST(RunInOrder, WritesExactlyThePiecesBeforeAFailure) {
  for (const char* stage : {"read", "work", "write"}) {
    Pipeline pipeline;
    EXPECT_EQ(error_of([&] { pipeline.run(stage); }), concat(stage, " failed"));
    EXPECT_EQ(pipeline.output, numbers_below(50)) << stage;
  }
}

TEST(Parallel, AFaultEndsTheRunBeforeAReadThatWouldWait) {
  int reads = 0;
  const Stages stages{.read = [&](unsigned) { return ++reads > 0; },
                      .work = [](unsigned) {},
                      .write = [](unsigned) { throw Error("bad"); },
                      .is_ready = [] { return false; }};
  EXPECT_EQ(error_of([&] { run_in_order(4, stages); }), "bad");
  EXPECT_EQ(reads, 1);
}

}  // namespace
}  // namespace profpipe::testing

#include "support/llvm/guard.h"

#include <llvm/Support/ErrorHandling.h>

#include <csignal>
#include <latch>
#include <new>
#include <thread>

#include "support.h"

namespace profpipe::testing {
namespace {

std::string failure_of(const std::function<void()>& work) {
  return error_of([&] { guarded("in", work); });
}

TEST(Guard, PassesOnSuccessAndErrors) {
  bool has_run = false;
  EXPECT_EQ(failure_of([&] { has_run = true; }), "");
  EXPECT_TRUE(has_run);
  EXPECT_EQ(failure_of([] { throw Error("ours"); }), "ours");
}

TEST(Guard, NamesTheInputInLlvmsFailures) {
  EXPECT_EQ(failure_of([] { throw std::bad_alloc(); }),
            "in: out of memory; it is too large, or damaged");
  EXPECT_EQ(failure_of([] { llvm::report_fatal_error("bad block"); }), "in: damaged: bad block");
  EXPECT_EQ(failure_of([] { value_of<int>(llvm::createStringError("bad magic"), "in"); }),
            "in: bad magic");
}

TEST(Guard, OutlastsTheGuardsOfOtherThreads) {
  std::latch all_inside(4);
  std::latch one_has_left(1);
  std::vector<std::string> failures(3);
  const auto fail_later = [&](size_t index, void (*fail)()) {
    failures[index] = failure_of([&] {
      all_inside.count_down();
      one_has_left.wait();
      fail();
    });
  };
  {
    const std::jthread first(fail_later, 0, [] { llvm::report_fatal_error("first"); });
    const std::jthread second(fail_later, 1, [] { llvm::report_fatal_error("second"); });
    const std::jthread third(fail_later, 2, [] { std::raise(SIGSEGV); });
    guarded("in", [&] { all_inside.arrive_and_wait(); });
    one_has_left.count_down();
  }
  EXPECT_THAT(failures, ElementsAre("in: damaged: first", "in: damaged: second",
                                    "in: damaged: LLVM's reader crashed on it"));
}

}  // namespace
}  // namespace profpipe::testing

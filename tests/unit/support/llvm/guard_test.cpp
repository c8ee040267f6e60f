#include "support/llvm/guard.h"

#include <llvm/Support/ErrorHandling.h>
#include <new>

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

}  // namespace
}  // namespace profpipe::testing

#include "bridge/guard.h"

#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/thread.h>

#include <csignal>
#include <exception>
#include <vector>

namespace profpipe::bridge {
namespace {

/// LLVM recurses through trees, and its YAML reader needs a few KiB for each level.
constexpr unsigned kStackSize = 256 << 20;

void give_up(void* reason, const char* message, bool /*wants_report*/) {
  *static_cast<std::string*>(reason) = message;
  llvm::CrashRecoveryContext::GetCurrent()->HandleExit(1);
}

/// While it lives, this thread can handle the overflow of its stack.
class SpareStack {
 public:
  SpareStack() {
    const stack_t spare{.ss_sp = memory_.data(), .ss_flags = 0, .ss_size = memory_.size()};
    sigaltstack(&spare, &old_);
    struct sigaction action = {};
    sigaction(SIGSEGV, nullptr, &action);
    action.sa_flags |= SA_ONSTACK;
    sigaction(SIGSEGV, &action, nullptr);
  }
  SpareStack(const SpareStack&) = delete;
  SpareStack& operator=(const SpareStack&) = delete;
  ~SpareStack() { sigaltstack(&old_, nullptr); }

 private:
  std::vector<char> memory_ = std::vector<char>(64 << 10);
  stack_t old_ = {};
};

}  // namespace

void guarded(const std::string& name, const std::function<void()>& work) {
  std::string reason = "LLVM's reader crashed on it";
  std::exception_ptr thrown;
  bool survived = false;
  const llvm::ScopedFatalErrorHandler handler(give_up, &reason);
  llvm::CrashRecoveryContext::Enable();
  llvm::thread(std::optional(kStackSize), [&] {
    const SpareStack spare;
    survived = llvm::CrashRecoveryContext().RunSafely([&] {
      try {
        work();
      } catch (const std::bad_alloc&) {
        thrown =
            std::make_exception_ptr(Error(name, ": out of memory; it is too large, or damaged"));
      } catch (const std::length_error&) {
        thrown = std::make_exception_ptr(Error(name, ": damaged: it states an impossible size"));
      } catch (...) {
        thrown = std::current_exception();
      }
    });
  }).join();
  llvm::CrashRecoveryContext::Disable();
  if (thrown) std::rethrow_exception(thrown);
  if (!survived) throw Error(name, ": damaged: ", printable(reason));
}

}  // namespace profpipe::bridge

#include "support/llvm/guard.h"

#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/ErrorHandling.h>
#include <pthread.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <exception>
#include <mutex>
#include <vector>

namespace profpipe {
namespace {

/// LLVM recurses through trees, and its YAML reader needs up to a KiB for each level.
constexpr size_t kStackSize = 64 << 20;

/// Where a guarded thread keeps the message of a fatal error. It is null on other threads.
thread_local std::string* fatal_reason = nullptr;

void handle_fatal_error(void* /*user_data*/, const char* message, bool /*wants_report*/) {
  if (fatal_reason == nullptr) {  // LLVM ends the process when the handler returns.
    std::fprintf(stderr, "LLVM ERROR: %s\n", message);
    return;
  }
  *fatal_reason = message;
  llvm::CrashRecoveryContext::GetCurrent()->HandleExit(1);
}

/// LLVM's handlers of fatal errors and crashes belong to the whole process, so they stay installed
/// for as long as any thread holds one of these objects.
class SharedHandlers {
 public:
  SharedHandlers() {
    const std::scoped_lock lock(mutex);
    if (holders++ > 0) return;
    llvm::install_fatal_error_handler(handle_fatal_error);
    llvm::CrashRecoveryContext::Enable();
    struct sigaction action = {};
    sigaction(SIGSEGV, nullptr, &action);
    action.sa_flags |= SA_ONSTACK;
    sigaction(SIGSEGV, &action, nullptr);
  }
  SharedHandlers(const SharedHandlers&) = delete;
  SharedHandlers& operator=(const SharedHandlers&) = delete;
  ~SharedHandlers() {
    const std::scoped_lock lock(mutex);
    if (--holders > 0) return;
    llvm::CrashRecoveryContext::Disable();
    llvm::remove_fatal_error_handler();
  }

 private:
  static inline std::mutex mutex;
  static inline size_t holders = 0;
};

/// While this object exists, the thread can handle the signal raised by a stack overflow.
class AlternateSignalStack {
 public:
  AlternateSignalStack() {
    const stack_t signal_stack{.ss_sp = memory_.data(), .ss_flags = 0, .ss_size = memory_.size()};
    sigaltstack(&signal_stack, &old_);
  }
  AlternateSignalStack(const AlternateSignalStack&) = delete;
  AlternateSignalStack& operator=(const AlternateSignalStack&) = delete;
  ~AlternateSignalStack() { sigaltstack(&old_, nullptr); }

 private:
  std::vector<char> memory_ = std::vector<char>(64 << 10);
  stack_t old_ = {};
};

/// Runs `work` on a new thread with a large stack. It uses pthreads because std::thread cannot set
/// a stack size, and llvm::thread aborts if the stack cannot be allocated.
void on_large_stack(const std::string& name, std::function<void()> work) {
  const auto start = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackSize);
  pthread_t thread{};
  errno = pthread_create(&thread, &attributes, start, &work);
  pthread_attr_destroy(&attributes);
  if (errno != 0) throw_system_error(name, "start a thread to read it");
  pthread_join(thread, nullptr);
}

}  // namespace

void guarded(const std::string& name, const std::function<void()>& work) {
  std::string reason = "LLVM's reader crashed on it";
  std::exception_ptr thrown;
  bool survived = false;
  const SharedHandlers handlers;
  on_large_stack(name, [&] {
    fatal_reason = &reason;
    const AlternateSignalStack signal_stack;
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
  });
  if (thrown) std::rethrow_exception(thrown);
  if (!survived) throw Error(name, ": damaged: ", printable(reason));
}

}  // namespace profpipe

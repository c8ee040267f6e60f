#include "bridge/guard.h"

#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/ErrorHandling.h>

#include <exception>

namespace profpipe::bridge {
namespace {

void give_up(void* reason, const char* message, bool /*wants_report*/) {
  *static_cast<std::string*>(reason) = message;
  llvm::CrashRecoveryContext::GetCurrent()->HandleExit(1);
}

}  // namespace

void guarded(const std::string& name, const std::function<void()>& work) {
  std::string reason = "LLVM's reader crashed on it";
  std::exception_ptr thrown;
  const llvm::ScopedFatalErrorHandler handler(give_up, &reason);
  llvm::CrashRecoveryContext::Enable();
  const bool survived = llvm::CrashRecoveryContext().RunSafely([&] {
    try {
      work();
    } catch (...) {
      thrown = std::current_exception();
    }
  });
  llvm::CrashRecoveryContext::Disable();
  if (thrown) std::rethrow_exception(thrown);
  if (!survived) throw Error(name, ": damaged: ", printable(reason));
}

}  // namespace profpipe::bridge

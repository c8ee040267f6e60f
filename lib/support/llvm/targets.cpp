#include "support/llvm/targets.h"

#include <llvm/Support/TargetSelect.h>

#include <mutex>

namespace profpipe {

const llvm::Target* find_target(const llvm::Triple& triple) {
  static std::once_flag once;
  std::call_once(once, [] {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86TargetMC();
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64TargetMC();
  });
  std::string reason;
  return llvm::TargetRegistry::lookupTarget(triple, reason);
}

}  // namespace profpipe

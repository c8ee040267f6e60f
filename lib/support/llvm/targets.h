// The processors whose support in LLVM is linked, which are x86 and AArch64.
#pragma once

#include <llvm/MC/TargetRegistry.h>

namespace profpipe {

/// Returns null for another processor. Any thread may call this.
const llvm::Target* find_target(const llvm::Triple& triple);

}  // namespace profpipe

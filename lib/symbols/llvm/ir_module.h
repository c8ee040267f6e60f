// Loads LLVM IR and bitcode, for `symbols` and `pin-weak`.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBufferRef.h>

#include <memory>
#include <string>
#include <vector>

namespace profpipe::symbols {

using Modules = std::vector<std::unique_ptr<llvm::Module>>;

/// Parses and verifies IR or bitcode. As in opt, a module without a data layout gets its target's.
/// Text must be followed by a NUL. There is one module, except in a split LTO unit, as
/// -fwhole-program-vtables makes: that has the code first, and then the vtables.
Modules parse_modules(llvm::MemoryBufferRef ir, const std::string& name,
                      llvm::LLVMContext& context);

/// The name of a global as the linker sees it.
inline llvm::StringRef name_of(const llvm::GlobalValue& value) {
  return llvm::GlobalValue::dropLLVMManglingEscape(value.getName());
}

}  // namespace profpipe::symbols

#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBufferRef.h>

#include <memory>
#include <string>

namespace profpipe::bridge {

/// Parses and verifies IR or bitcode. As in opt, a module without a data layout gets its target's.
/// Text must be followed by a NUL.
std::unique_ptr<llvm::Module> parse_module(llvm::MemoryBufferRef ir, const std::string& name,
                                           llvm::LLVMContext& context);

/// As the linker knows it.
inline llvm::StringRef name_of(const llvm::GlobalValue& value) {
  return llvm::GlobalValue::dropLLVMManglingEscape(value.getName());
}

}  // namespace profpipe::bridge

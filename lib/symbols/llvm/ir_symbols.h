#pragma once

#include <llvm/Support/MemoryBufferRef.h>

#include <string>

#include "symbols/module.h"

namespace profpipe::symbols {

/// Adds the functions of a module, in bitcode or as text that ends in a NUL, as the sample loader
/// will meet them. The front end's IR gives both lines and probes, since it does not say which the
/// build will use. Messages call the input `name`.
void read_ir_symbols(llvm::MemoryBufferRef ir, const std::string& name, Module& into);

}  // namespace profpipe::symbols

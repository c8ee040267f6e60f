#pragma once

#include <llvm/Support/MemoryBufferRef.h>

#include <string>

#include "symbols/module.h"

namespace profpipe::symbols {

/// Adds the functions of a module as the sample loader will see them. `ir` is bitcode, or text that
/// is followed by a NUL. Front-end IR yields both lines and probes, because it does not say which
/// the build will use. `name` identifies the input in messages.
void read_ir_symbols(llvm::MemoryBufferRef ir, const std::string& name, Module& into);

}  // namespace profpipe::symbols

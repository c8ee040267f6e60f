// Runs a module through clang's pipeline as far as its instrumentation: the work of
// `symbols --instr`. It needs LLVM's optimizer and code generators, so only that filter links it.
#pragma once

#include <llvm/Support/MemoryBufferRef.h>

#include <string>

#include "symbols/module.h"

namespace profpipe::symbols {

/// Adds the layout of each function that -fprofile-generate would instrument. If the front end has
/// instrumented the module, its hashes are added too. `level` is the character after -O, or 0 to go
/// by the functions' attributes, which tell all levels apart but 1, 2 and 3.
void read_counter_layouts(llvm::MemoryBufferRef ir, const std::string& name, char level,
                          Module& into);

}  // namespace profpipe::symbols

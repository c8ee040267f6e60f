// Tells IR, bitcode, ELF files and archives apart, and reads each of their modules.
#pragma once

#include <llvm/Support/MemoryBufferRef.h>

#include <functional>
#include <string>

#include "io/input.h"
#include "support/error.h"
#include "symbols/module.h"

namespace profpipe::symbols {

/// Receives each module in turn, and the warnings about it.
struct ModuleSink {
  std::function<void(Module&)> take;
  Warn warn;

  /// If it is set, this adds the counter layouts to a module of IR.
  std::function<void(llvm::MemoryBufferRef ir, const std::string& name, Module&)> add_layouts = {};
};

/// Reads the file at `path`, which `input` has opened. If it `was_found` in a directory and holds
/// no code, it is skipped.
void read_file_symbols(io::Input& input, const std::string& path, bool was_found,
                       const ModuleSink& sink);

/// Reads bitcode as the module called `name`.
void read_bitcode_symbols(const std::string& bitcode, const std::string& name,
                          const ModuleSink& sink);

}  // namespace profpipe::symbols

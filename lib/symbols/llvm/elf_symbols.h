#pragma once

#include <string>

#include "support/error.h"
#include "symbols/module.h"

namespace llvm::object {
class ObjectFile;
}

namespace profpipe::symbols {

/// Adds the functions in the symbol table of an ELF file, linked or not, and the locations and
/// inlined functions in its DWARF and pseudo probes. `name` identifies the input in messages.
void read_elf_symbols(const llvm::object::ObjectFile& file, const std::string& name, Module& into,
                      const Warn& warn);

}  // namespace profpipe::symbols

#pragma once

#include <string>

#include "support/error.h"
#include "symbols/module.h"

namespace llvm::object {
class ObjectFile;
}

namespace profpipe::symbols {

/// Adds the functions of an ELF file: from its symbol table, and if it is linked from its DWARF
/// and probes too, inlined ones included. Messages call the input `name`.
void read_elf_symbols(const llvm::object::ObjectFile& file, const std::string& name, Module& into,
                      const Warn& warn);

}  // namespace profpipe::symbols

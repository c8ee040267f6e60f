#pragma once

#include <string>

#include "io/error.h"
#include "symbols/module.h"

namespace llvm::object {
class ObjectFile;
}

namespace profpipe::bridge {

/// Adds the functions of an ELF file: from its symbol table, and if it is linked from its DWARF
/// and probes too, inlined ones included. Messages call the input `name`.
void read_elf_symbols(const llvm::object::ObjectFile& file, const std::string& name,
                      symbols::Module& into, const Warn& warn);

}  // namespace profpipe::bridge

// Recovers the path by which the compiler was given a unit's source file. The GUIDs of local
// functions are made with that path, and the unit's own name can differ from it.
#pragma once

#include <string>
#include <string_view>

#include "symbols/llvm/dwarf_code.h"

namespace profpipe::symbols {

/// Returns what the unit's IR had as its source_filename. `binary` is the path of the ELF file.
std::string source_filename(llvm::DWARFDie unit, const LineTable& table, std::string_view binary);

}  // namespace profpipe::symbols

#pragma once

#include "instr/raw/correlation.h"

namespace profpipe::instr {

/// A Correlate for object files. It chooses the program by its build id. The profile's flags say
/// whether the records are in the program's DWARF or in sections of their own.
Correlation correlate_with_object(const std::vector<std::string>& programs, const File& file,
                                  const raw::Sections& sections);

}  // namespace profpipe::instr

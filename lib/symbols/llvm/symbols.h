#pragma once

#include <string>
#include <vector>

#include "stream/writer.h"
#include "support/error.h"

namespace profpipe::symbols {

/// Writes the symbols of IR, bitcode, ELF files and archives of those, one module in memory at a
/// time. In a directory, files that hold no code are passed over.
void write_symbols(const std::vector<std::string>& paths, stream::Writer& writer, const Warn& warn);

}  // namespace profpipe::symbols

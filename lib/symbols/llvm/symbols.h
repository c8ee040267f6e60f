#pragma once

#include <string>
#include <vector>

#include "stream/writer.h"
#include "support/error.h"

namespace profpipe::symbols {

/// Writes the symbols of IR, bitcode, ELF files and archives of those, with one module in memory at
/// a time. Files in a directory that hold no code are skipped.
void write_symbols(const std::vector<std::string>& paths, stream::Writer& writer, const Warn& warn);

}  // namespace profpipe::symbols

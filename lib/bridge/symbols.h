#pragma once

#include <string>
#include <vector>

#include "io/error.h"
#include "stream/writer.h"

namespace profpipe::bridge {

/// Writes the symbols of IR, bitcode, ELF files and archives of those, one module in memory at a
/// time. In a directory, files that hold no code are passed over.
void write_symbols(const std::vector<std::string>& paths, stream::Writer& writer, const Warn& warn);

}  // namespace profpipe::bridge

// Reads MemProf profiles through LLVM's libraries.
#pragma once

#include <string>

#include "io/format.h"
#include "stream/writer.h"
#include "support/error.h"

namespace profpipe::memprof {

/// Writes the records of a raw, indexed or YAML MemProf profile. Only a raw one needs `binary`.
void ingest_memprof(io::Input& input, io::Format format, const std::string& binary,
                    stream::Writer& writer, const Warn& warn);

}  // namespace profpipe::memprof

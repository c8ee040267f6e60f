// Reads MemProf profiles through LLVM's libraries.
#pragma once

#include "kind/conversion.h"

namespace profpipe::memprof {

/// The importer of raw, indexed and YAML MemProf profiles. Only raw ones need the binaries.
kind::Importer make_importer(const kind::Ingestion& ingestion);

}  // namespace profpipe::memprof

// What the table of formats needs of remarks.
#pragma once

#include "kind/conversion.h"
#include "remarks/options.h"

namespace profpipe::remarks {

/// Reads LLVM's YAML and bitstream remarks, and GCC's optimization records.
kind::Importer make_importer(const Options& options, const kind::Ingestion& ingestion);

/// Writes the remarks of streams as YAML, in their order.
void emit_yaml(const kind::Emission& emission);

}  // namespace profpipe::remarks

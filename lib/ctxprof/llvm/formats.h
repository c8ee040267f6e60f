// What the table of formats needs of contextual profiles.
#pragma once

#include "kind/conversion.h"

namespace profpipe::ctxprof {

/// Reads bitstream and YAML profiles.
kind::Importer make_importer(const kind::Ingestion& ingestion);

void emit_bitstream(const kind::Emission& emission);
void emit_yaml(const kind::Emission& emission);

}  // namespace profpipe::ctxprof

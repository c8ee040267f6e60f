// What the table of formats needs of sample profiles.
#pragma once

#include "kind/conversion.h"
#include "sample/options.h"

namespace profpipe::sample {

kind::Importer make_importer(const Options& options, const kind::Ingestion& ingestion);

void emit_text(const Options& options, const kind::Emission& emission);
void emit_extbinary(const Options& options, const kind::Emission& emission);
void emit_binary(const Options& options, const kind::Emission& emission);
void emit_folded(const Options& options, const kind::Emission& emission);
void emit_pprof(const Options& options, const kind::Emission& emission);

}  // namespace profpipe::sample

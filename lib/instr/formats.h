// What the table of formats needs of instrumented profiles.
#pragma once

#include "instr/indexed/writer.h"
#include "instr/options.h"
#include "instr/sum/profile_sum.h"
#include "kind/conversion.h"

namespace profpipe::instr {

/// Reads raw, indexed and text profiles. It writes their sum, since thousands of runs of a program
/// would otherwise repeat each of its names thousands of times.
kind::Importer make_importer(const Options& options, const kind::Ingestion& ingestion);

void emit_text(const Options& options, const kind::Emission& emission);

/// Writes a sum to which the inputs have been added. `append_memprof` may be null.
void emit_indexed(ProfileSum& sum, const Options& options, const kind::Emission& emission,
                  const AppendMemProf& append_memprof);

}  // namespace profpipe::instr

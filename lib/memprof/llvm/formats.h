// What the table of formats needs of MemProf profiles.
#pragma once

#include "kind/conversion.h"
#include "memprof/options.h"

namespace profpipe::memprof {

void emit_indexed(const Options& options, const kind::Emission& emission);
void emit_yaml(const kind::Emission& emission);

}  // namespace profpipe::memprof

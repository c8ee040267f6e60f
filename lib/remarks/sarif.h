// Writes missed optimizations as SARIF 2.1.0, which code review tools show beside the code.
#pragma once

#include "kind/conversion.h"
#include "remarks/options.h"

namespace profpipe::remarks {

void emit_sarif(const Options& options, const kind::Emission& emission);

}  // namespace profpipe::remarks

#pragma once

#include "instr/options.h"
#include "kind/sum.h"

namespace profpipe::instr {

/// Renames functions wherever they are named, whereas llvm-profdata leaves call targets and traces
/// with the old names. Then keeps the records whose whole PGO names match the patterns.
void apply_selection(Profile& profile, const Options& options, const kind::Context& context);

}  // namespace profpipe::instr

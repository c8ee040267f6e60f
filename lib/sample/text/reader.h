#pragma once

#include "io/input.h"
#include "sample/function.h"
#include "support/error.h"

namespace profpipe::sample {

/// Reads LLVM's text format a function at a time. Each function also gets `flags`, for what text
/// cannot say. Repeated entries are left for the sink to add up.
void read_text(io::Input& input, names::Interner& names, Sink& sink, const Warn& warn,
               Flags flags = 0);

}  // namespace profpipe::sample

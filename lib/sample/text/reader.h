#pragma once

#include "io/input.h"
#include "sample/function.h"
#include "support/error.h"

namespace profpipe::sample {

/// Reads LLVM's text format one function at a time. `flags` supplies the flags that text cannot
/// express, and is added to each function. Repeated entries are left for the sink to add up.
void read_text(io::Input& input, names::Interner& names, Sink& sink, const Warn& warn,
               Flags flags = 0);

}  // namespace profpipe::sample

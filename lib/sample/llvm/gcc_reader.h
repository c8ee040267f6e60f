#pragma once

#include "io/input.h"
#include "sample/function.h"
#include "support/error.h"

namespace profpipe::sample {

/// Reads a sample profile in GCC's AutoFDO format, with LLVM's reader.
void read_gcc_profile(io::Input& input, names::Pool& pool, Sink& sink, const Warn& warn);

}  // namespace profpipe::sample

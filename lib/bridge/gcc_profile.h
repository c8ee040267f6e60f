#pragma once

#include "io/error.h"
#include "io/input.h"
#include "sample/function.h"

namespace profpipe::bridge {

/// Reads a sample profile in GCC's AutoFDO format, with LLVM's reader.
void read_gcc_profile(io::Input& input, names::Pool& pool, sample::Sink& sink, const Warn& warn);

}  // namespace profpipe::bridge

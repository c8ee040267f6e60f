#pragma once

#include <functional>

#include "io/input.h"
#include "remarks/remark.h"
#include "support/error.h"

namespace profpipe::remarks {

/// Reads remarks in LLVM's bitstream format, with LLVM's reader.
/// With `skip`, damage ends the file with a warning and not an error.
void read_remark_bitstream(io::Input& input, const std::function<void(Remark&)>& visit,
                           const Warn& skip);

}  // namespace profpipe::remarks

#pragma once

#include <functional>

#include "io/input.h"
#include "remarks/remark.h"

namespace profpipe::bridge {

/// Reads remarks in LLVM's bitstream format, with LLVM's reader.
void read_remark_bitstream(io::Input& input, const std::function<void(remarks::Remark&)>& visit);

}  // namespace profpipe::bridge

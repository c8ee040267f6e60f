#pragma once

#include "io/input.h"

namespace profpipe::io {

/// If the input starts as zstd or gzip data does, returns what it decompresses to. Any other input
/// is returned as it is.
Input decompressed(Input input);

}  // namespace profpipe::io

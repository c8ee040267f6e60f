// Reads the text that `perf script` prints, which is already in the order of time.
#pragma once

#include "io/input.h"
#include "sample/perf/recording.h"

namespace profpipe::sample::perf {

Recording read_perf_script(io::Input& input);

}  // namespace profpipe::sample::perf

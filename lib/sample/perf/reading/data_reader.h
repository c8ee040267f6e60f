// Reads perf.data in its three shapes: a file, the output of `perf record -o -`, and the directory
// that `perf record --threads` writes.
#pragma once

#include <string>
#include <vector>

#include "io/input.h"
#include "sample/perf/recording.h"
#include "support/error.h"

namespace profpipe::sample::perf {

/// If the input is the file `data` of a directory recording, the files beside it are read too.
Recording read_perf_data(io::Input& input, const Warn& warn);

/// Removes and returns the files that belong to a directory recording whose file `data` is also
/// listed.
std::vector<std::string> take_parts_of_recordings(std::vector<std::string>& paths);

}  // namespace profpipe::sample::perf

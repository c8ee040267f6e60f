// Opens the ELF files that --binary names.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sample/perf/binary.h"
#include "support/error.h"

namespace profpipe::sample::perf {

/// Files with one build id make one binary, so a stripped file may be given with its debug file.
/// The functions, lines and probes of a binary must be asked for under guarded().
std::vector<std::unique_ptr<Binary>> open_binaries(const std::vector<std::string>& paths,
                                                   const Warn& warn);

}  // namespace profpipe::sample::perf

// Decides whether a file that a recording names is a binary that the user gave.
#pragma once

#include <cstdint>

#include "sample/perf/binary.h"

namespace profpipe::sample::perf {

/// From the weakest to the strongest.
enum class Match : uint8_t { kNone, kOtherBuild, kByName, kByBuildId };

/// Build ids decide if both sides have one, and otherwise the file names do.
Match match(const MappedFile& file, const Binary::Identity& binary);

}  // namespace profpipe::sample::perf

// Turns the counts of one binary into the profiles of its functions, and tells the user how far
// they can be trusted.
#pragma once

#include <vector>

#include "names/pool.h"
#include "sample/perf/attribution/recording_sum.h"

namespace profpipe::sample::perf {

/// `event` is the chosen event of `sum`, and `index` is the binary's index there. Throws if the
/// binary lacks debug information, or if the samples show that it is not the recorded build.
std::vector<Function> convert(const RecordingSum& sum, const EventCounts& event, uint32_t index,
                              Binary& binary, names::Interner& names, const Warn& warn);

}  // namespace profpipe::sample::perf

// Describes the program behind a sample profile, in the terms that pairing and alignment use.
#pragma once

#include <cstdint>
#include <vector>

#include "match/program/old_program.h"
#include "sample/estimate_markers.h"
#include "sample/profile.h"

namespace profpipe::match {

/// `old_build` is empty if the symbols of the profiled build are unknown.
OldProgram describe_program(const sample::Profile& profile, const Build& old_build,
                            const names::Pool& pool, const names::Order& order,
                            sample::EstimateMarkers markers);

/// Estimates how often each body of `function` was entered.
std::vector<uint64_t> entries_of(const sample::Function& function);

/// What a sample on a line adds to the totals, on average. It is 1 if they are sums of lines, and
/// about 10 if they count each byte of code.
double total_per_sample(const sample::Profile& profile);

/// The function that frame `i` of a calling context calls.
inline Name callee_of_frame(const sample::Function& function, size_t i) {
  return i + 1 < function.callers.size() ? function.callers[i + 1].name : function.root().name;
}

}  // namespace profpipe::match

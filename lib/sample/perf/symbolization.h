// Gives the counts of instructions to source lines or to pseudo probes, as llvm-profgen does.
#pragma once

#include <vector>

#include "names/pool.h"
#include "sample/function.h"
#include "sample/perf/executions.h"

namespace profpipe::sample::perf {

/// Returns the profiles of the binary's functions, unsorted.
std::vector<Function> symbolize(const Executions& executions, Binary& binary,
                                names::Interner& names);

}  // namespace profpipe::sample::perf

#pragma once

#include <string>
#include <vector>

#include "memprof/profile.h"
#include "names/pool.h"

namespace profpipe::memprof {

/// The finished sum of the contexts in some streams. Other records are passed over.
Profile read_contexts(const std::vector<std::string>& paths, names::Pool& pool, unsigned threads,
                      const Warn& warn);

}  // namespace profpipe::memprof

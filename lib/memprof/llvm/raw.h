// Validates and symbolizes raw MemProf profiles. LLVM's reader does no bounds checking, and
// discards the source locations that it looks up.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <tuple>

#include "names/pool.h"

namespace profpipe::memprof {

struct SourceLine {
  std::string file;
  uint32_t line = 0;
};

/// Source lines keyed by a frame's GUID, line offset and column.
using SourceLines = std::map<std::tuple<uint64_t, uint32_t, uint32_t>, SourceLine>;

/// Checks that the profile called `name` is complete and was produced by `binary`. Then symbolizes
/// its addresses and interns the function names in `pool`.
SourceLines symbolize_raw(std::string_view bytes, const std::string& name,
                          const std::string& binary, names::Pool& pool);

}  // namespace profpipe::memprof

// What LLVM's reader of raw MemProf profiles leaves undone: it checks no bounds, and forgets the
// source places that it looks up.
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

/// By a frame's GUID, line offset and column.
using SourceLines = std::map<std::tuple<uint64_t, uint32_t, uint32_t>, SourceLine>;

/// Checks that the profile called `name` is whole and comes from `binary`. Then looks up its
/// addresses there, and gives the functions' names to `pool`.
SourceLines symbolize_raw(std::string_view bytes, const std::string& name,
                          const std::string& binary, names::Pool& pool);

}  // namespace profpipe::memprof

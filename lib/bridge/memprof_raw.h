// What LLVM's reader of raw MemProf profiles leaves undone: it checks no bounds, and forgets the
// source places that it looks up.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <tuple>

#include "names/pool.h"

namespace profpipe::bridge {

struct SourcePlace {
  std::string file;
  uint32_t line = 0;
};

/// By a frame's GUID, line offset and column.
using Places = std::map<std::tuple<uint64_t, uint32_t, uint32_t>, SourcePlace>;

/// Checks that the profile called `name` is whole and comes from `binary`. Then looks up its
/// addresses there, and gives the functions' names to `pool`.
Places symbolize_raw(std::string_view bytes, const std::string& name, const std::string& binary,
                     names::Pool& pool);

}  // namespace profpipe::bridge

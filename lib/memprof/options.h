#pragma once

#include <cstdint>
#include <optional>

namespace profpipe::memprof {

struct Options {
  /// The version to write. By default it is LLVM's, unless only a later one holds all the data.
  std::optional<uint64_t> version;
  bool has_full_schema = false;
};

}  // namespace profpipe::memprof

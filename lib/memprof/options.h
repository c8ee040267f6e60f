#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace profpipe::memprof {

struct Options {
  std::string binary;  // The program that raw profiles come from.

  /// The version to write. By default it is LLVM's, unless only a later one holds all the data.
  std::optional<uint64_t> version;
  bool has_full_schema = false;
};

}  // namespace profpipe::memprof

// Where in the inputs of a merge something was found.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/error.h"

namespace profpipe::kind {

/// An input's index and a line in it, as one number that orders them. A binary file has line 0.
using Origin = uint64_t;

constexpr Origin kNowhere = UINT64_MAX;

constexpr Origin origin_of(size_t input, uint64_t line) { return uint64_t{input} << 36 | line; }

/// Returns "FILE:LINE", or "FILE" for a binary input.
inline std::string describe(Origin origin, const std::vector<std::string>& inputs) {
  const std::string& input = inputs.at(origin >> 36);
  const uint64_t line = origin & ((uint64_t{1} << 36) - 1);
  return line == 0 ? input : concat(input, ":", line);
}

}  // namespace profpipe::kind

// A count as the pages show it: exact to 64 bits, and marked if part of it was estimated.
#pragma once

#include <llvm/Support/MathExtras.h>

#include <cstdint>

#include "stream/json_writer.h"

namespace profpipe::site {

struct Count {
  uint64_t value = 0;
  uint64_t estimated = 0;  // How much of it `match` estimated.

  /// The sums saturate.
  Count& operator+=(const Count& other) {
    value = llvm::SaturatingAdd(value, other.value);
    estimated = llvm::SaturatingAdd(estimated, other.estimated);
    return *this;
  }

  auto operator<=>(const Count&) const = default;
};

/// Writes a number, or a decimal string if JavaScript would round the number.
inline void write_exact(stream::JsonWriter& json, uint64_t value) {
  if (value < uint64_t{1} << 53) return json.number(value);
  json.hash(value);
}

/// Writes the value, or [value, estimated] if some of it was estimated.
inline void write_count(stream::JsonWriter& json, const Count& count) {
  if (count.estimated == 0) return write_exact(json, count.value);
  json.begin_array();
  write_exact(json, count.value);
  write_exact(json, count.estimated);
  json.end_array();
}

}  // namespace profpipe::site

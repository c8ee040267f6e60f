#pragma once

#include <cstdint>

namespace profpipe::kind {

/// What to do when a function has records of different shapes, whose counts cannot be added.
/// A stream holds them all; a native profile has room for one.
enum class OnConflict : uint8_t { kHeaviest, kFirst, kFail };

}  // namespace profpipe::kind

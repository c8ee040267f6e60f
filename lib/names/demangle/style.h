// The output styles and limits that all demanglers share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace profpipe::names {

enum class Style : uint8_t {
  kFull,      // void a::f<int>(int)
  kNoParams,  // a::f<int>
  kShort,     // a::f<...>(int)
};

enum class Outcome : uint8_t { kDemangled, kNotMangled, kTooLarge };

/// To fit this width, the short style drops the parameters and then the middle of the name.
constexpr size_t kShortWidth = 100;

/// The longest text that a name may expand to. Substitutions can expand 400 bytes to terabytes.
constexpr size_t max_demangled_size(std::string_view mangled) {
  return (4 << 20) + 32 * mangled.size();
}

/// LLVM's parsers recurse without a limit. A name up to this long cannot overflow the stack.
constexpr size_t kStackSafeLength = 4096;

}  // namespace profpipe::names

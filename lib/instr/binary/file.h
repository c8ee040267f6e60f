// A raw or indexed profile in memory, and the loading of numbers in either byte order.
#pragma once

#include <llvm/Support/SwapByteOrder.h>

#include <bit>
#include <cstring>
#include <string>
#include <string_view>

#include "io/bytes.h"

namespace profpipe::instr {

struct File {
  std::string_view bytes;
  const std::string& name;

  /// A reader for a part of the file. Its errors give offsets from the start of the file.
  io::ByteReader reader(std::string_view part) const {
    return {part, name, static_cast<size_t>(part.data() - bytes.data())};
  }

  template <typename... Parts>
  [[noreturn]] void fail(const char* where, const Parts&... parts) const {
    reader(bytes.substr(where - bytes.data())).fail(parts...);
  }
};

[[noreturn, gnu::noinline]] inline void fail_cut_short(io::ByteReader& in, uint64_t count,
                                                       size_t size, std::string_view what) {
  in.fail("cut short or damaged: expected ", count, size == 1 ? "" : concat(" times ", size),
          " bytes of ", what, ", found ", in.remaining());
}

/// Takes `count` items of `size` bytes each, or says that the file ends within `what`.
inline std::string_view take(io::ByteReader& in, uint64_t count, size_t size,
                             std::string_view what) {
  uint64_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > in.remaining()) [[unlikely]]
    fail_cut_short(in, count, size, what);
  return in.bytes(bytes);
}

/// Sections are padded to multiples of eight bytes.
constexpr size_t padding_after(uint64_t size) { return -size % 8; }

inline std::string_view take_padded(io::ByteReader& in, uint64_t size, std::string_view what) {
  const std::string_view section = take(in, size, 1, what);
  take(in, padding_after(size), 1, "padding");
  return section;
}

/// Indexed profiles are little-endian. A raw profile has the byte order of the machine that ran.
struct ByteOrder {
  std::endian order = std::endian::little;

  template <typename Number>
  Number load(const char* bytes) const {
    Number number;
    std::memcpy(&number, bytes, sizeof number);
    return order == std::endian::native ? number : llvm::sys::getSwappedBytes(number);
  }

  uint64_t take_word(io::ByteReader& in, std::string_view what) const {
    return load<uint64_t>(take(in, 8, 1, what).data());
  }

  bool operator==(const ByteOrder&) const = default;
};

}  // namespace profpipe::instr

// Bounds-checked reading of binary data, and zlib.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "support/error.h"

namespace profpipe::io {

/// A cursor over bytes. Reading past the end throws an Error whose message starts with `context`,
/// such as a file and section name, and the byte offset.
class ByteReader {
 public:
  /// `first_offset` is the offset that messages give to the first byte.
  ByteReader(std::string_view bytes, std::string context, size_t first_offset = 0)
      : at_(bytes.data()),
        end_(at_ + bytes.size()),
        end_offset_(first_offset + bytes.size()),
        context_(std::move(context)) {}

  size_t remaining() const { return static_cast<size_t>(end_ - at_); }
  bool at_end() const { return at_ == end_; }

  uint64_t uleb() {
    if (at_ != end_ && (*at_ & 0x80) == 0) return static_cast<uint64_t>(*at_++);
    return long_uleb();
  }

  /// Reads a ULEB128 number, and fails if it exceeds `max`.
  uint32_t uleb(uint32_t max, std::string_view what) {
    const uint64_t value = uleb();
    if (value > max) [[unlikely]]
      fail_range(value, max, what);
    return static_cast<uint32_t>(value);
  }

  /// Reads the length of a list whose items take at least one byte each. The length is checked
  /// against the remaining bytes, so it is safe to allocate that many items.
  size_t length() {
    const uint64_t value = uleb();
    if (value > remaining()) [[unlikely]]
      fail_length(value);
    return value;
  }

  uint64_t u64();
  std::string_view c_string();
  std::string_view bytes(uint64_t size);

  template <typename... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    throw Error(context_, ", byte ", end_offset_ - remaining(), ": ", parts...);
  }

 private:
  uint64_t long_uleb();
  [[noreturn]] void fail_range(uint64_t value, uint64_t max, std::string_view what) const;
  [[noreturn]] void fail_length(uint64_t value) const;

  const char* at_;
  const char* end_;
  size_t end_offset_;
  std::string context_;
};

void append_uleb(std::string& out, uint64_t value);
void append_u64(std::string& out, uint64_t value);

/// The default level is zlib's highest, which LLVM uses.
std::string zlib_compress(std::string_view bytes, int level = 9);

std::string gzip(std::string_view bytes);

/// Decompresses to exactly `size` bytes. The buffer grows with the actual output, so a false `size`
/// cannot force a large allocation. Error messages start with `context`.
std::string zlib_decompress(std::string_view compressed, uint64_t size, std::string_view context);

}  // namespace profpipe::io

#include "stream/escape.h"

#include <llvm/Support/ConvertUTF.h>

#include <algorithm>
#include <cstdint>

#include "support/simd.h"

namespace profpipe::stream {
namespace {

/// Whether `text` starts with the UTF-8 of a character from U+EF80 to U+EFFF.
bool starts_with_escape(std::string_view text) {
  return text.size() >= 3 && text[0] == '\xee' && (text[1] & 0xfe) == 0xbe &&
         (text[2] & 0xc0) == 0x80;
}

constexpr bool is_plain(unsigned char c) { return c >= 0x20 && c < 0x80 && c != '"' && c != '\\'; }

inline bool is_plain(simd::Block c) {
  return simd::first_set((c < 0x20) | (c == '"') | (c == '\\')) == sizeof c;
}

/// Copies the first and the last `Word` of `bytes`, and returns them as a block.
template <typename Word>
simd::Block copy_ends(std::string_view bytes, char* into) {
  using Words [[gnu::vector_size(16)]] = Word;
  Word first;
  Word last;
  std::memcpy(&first, bytes.data(), sizeof first);
  std::memcpy(&last, bytes.data() + bytes.size() - sizeof last, sizeof last);
  std::memcpy(into, &first, sizeof first);
  std::memcpy(into + bytes.size() - sizeof last, &last, sizeof last);
  Words both = Words{} + first;
  both[1] = last;
  return std::bit_cast<simd::Block>(both);
}

/// Copies `bytes` and returns true if no byte needs an escape. The copied chunks overlap to avoid a
/// loop over single bytes: most strings are short, so the loop's exit would be a mispredicted
/// branch.
inline bool copy_if_plain(std::string_view bytes, char* into) {
  const size_t size = bytes.size();
  if (size < 2) return size == 0 || is_plain(*into = bytes.front());
  if (size < 4) return is_plain(copy_ends<uint16_t>(bytes, into));
  if (size < 8) return is_plain(copy_ends<uint32_t>(bytes, into));
  if (size < 16) return is_plain(copy_ends<uint64_t>(bytes, into));
  for (size_t i = 0; i < size; i += sizeof(simd::Block)) {
    const size_t start = std::min(i, size - sizeof(simd::Block));
    const simd::Block block = simd::load_block(bytes.data() + start);
    if (!is_plain(block)) return false;
    std::memcpy(into + start, &block, sizeof block);
  }
  return true;
}

void append_ascii_escape(Buffer& out, char c) {
  constexpr std::string_view kSpecial = "\"\\\b\f\n\r\t";
  constexpr std::string_view kLetters = "\"\\bfnrt";
  constexpr std::string_view kDigits = "0123456789abcdef";
  out += '\\';
  if (const size_t known = kSpecial.find(c); known != std::string_view::npos) {
    out += kLetters[known];
  } else {
    out += "u00";
    out += kDigits[c >> 4];
    out += kDigits[c & 0xf];
  }
}

/// Appends the character or stray byte with which `bytes` starts, and returns its length.
size_t append_non_ascii(Buffer& out, std::string_view bytes) {
  const auto* start = reinterpret_cast<const llvm::UTF8*>(bytes.data());
  const size_t length = llvm::getUTF8SequenceSize(start, start + bytes.size());
  if (length > 0 && !starts_with_escape(bytes)) {
    out += bytes.substr(0, length);
    return length;
  }
  out += '\xee';
  out += static_cast<char>(0xbc | (*start >> 6));
  out += static_cast<char>(0x80 | (*start & 0x3f));
  return 1;
}

}  // namespace

void append_quoted(Buffer& out, std::string_view bytes) {
  const size_t start = out.size() + 1;
  out.resize_for_overwrite(start + bytes.size() + 1);
  char* copy = out.data() + start;
  copy[-1] = copy[bytes.size()] = '"';
  if (copy_if_plain(bytes, copy)) return;

  for (out.truncate(start);;) {
    const size_t plain =
        std::ranges::find_if_not(bytes, [](char c) { return is_plain(c); }) - bytes.begin();
    out += bytes.substr(0, plain);
    bytes.remove_prefix(plain);
    if (bytes.empty()) break;
    if ((bytes.front() & 0x80) != 0) {
      bytes.remove_prefix(append_non_ascii(out, bytes));
    } else {
      append_ascii_escape(out, bytes.front());
      bytes.remove_prefix(1);
    }
  }
  out += '"';
}

size_t restore_bytes(char* text, size_t size) {
  size_t written = 0;
  for (std::string_view rest(text, size); !rest.empty();) {
    const bool escaped = starts_with_escape(rest);
    text[written++] = escaped ? static_cast<char>((rest[1] << 6) | (rest[2] & 0x3f)) : rest[0];
    rest.remove_prefix(escaped ? 3 : 1);
  }
  return written;
}

}  // namespace profpipe::stream

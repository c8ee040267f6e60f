#include "stream/escape.h"

#include <llvm/Support/ConvertUTF.h>

#include <cstdint>

#include "io/block.h"

namespace profpipe::stream {
namespace {

/// Whether `text` starts with the UTF-8 of a character from U+EF80 to U+EFFF.
bool starts_with_escape(std::string_view text) {
  return text.size() >= 3 && text[0] == '\xee' && (text[1] & 0xfe) == 0xbe &&
         (text[2] & 0xc0) == 0x80;
}

constexpr bool is_plain(unsigned char c) { return c >= 0x20 && c < 0x80 && c != '"' && c != '\\'; }

/// The length of the start of `bytes` that needs no thought.
size_t plain_prefix(std::string_view bytes) {
  size_t length = 0;
  for (; length + sizeof(io::Block) <= bytes.size(); length += sizeof(io::Block)) {
    const io::Block c = io::load_block(bytes.data() + length);
    const size_t run = io::first_set((c < 0x20) | (c == '"') | (c == '\\'));
    if (run < sizeof(io::Block)) return length + run;
  }
  while (length < bytes.size() && is_plain(bytes[length])) ++length;
  return length;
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
  out += '"';
  for (;;) {
    const size_t plain = plain_prefix(bytes);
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

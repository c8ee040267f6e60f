#include "support/error.h"

#include <cerrno>
#include <system_error>

namespace profpipe {

std::string counted(uint64_t count, std::string_view noun) {
  return concat(count, " ", noun, count == 1 ? "" : "s");
}

std::string printable(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string result;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x20 || byte == 0x7f) {
      result += {'\\', 'x', kDigits[byte >> 4], kDigits[byte & 0xf]};
    } else {
      result += c;
    }
  }
  return result;
}

std::string excerpt(std::string_view text) {
  size_t length = 120;
  if (text.size() <= length) return concat("'", printable(text), "'");
  while (length > 0 && (text[length] & 0xc0) == 0x80) --length;  // Keep a character whole.
  return concat("'", printable(text.substr(0, length)), "...'");
}

void throw_system_error(std::string_view subject, std::string_view action) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(subject, ": cannot ", action, ": ", cause);
}

void FewWarnings::operator()(const std::string& message) {
  if (++count_ <= kShown) warn_(message);
}

void FewWarnings::finish(std::string_view what) const {
  if (count_ > kShown) warn_(concat(count_ - kShown, " more ", what));
}

}  // namespace profpipe

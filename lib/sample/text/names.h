// What the text format makes of a name, for its reader and its writer.
#pragma once

#include <optional>
#include <string_view>

#include "support/text.h"

namespace profpipe::sample {

constexpr std::string_view kFrameSeparator = " @ ";

constexpr bool is_bracketed(std::string_view text) {
  return text.starts_with('[') && text.ends_with(']');
}

/// Text names a function known only by hash in decimal. No symbol is a number of ten digits.
inline std::optional<uint64_t> guid_in_text(std::string_view name) {
  return name.size() >= 10 && is_digit(name.front()) ? parse_number(name) : std::nullopt;
}

}  // namespace profpipe::sample

// The rules for names in the text format, shared by its reader and writer.
#pragma once

#include <optional>
#include <string_view>

#include "support/text.h"

namespace profpipe::sample {

constexpr std::string_view kFrameSeparator = " @ ";

constexpr bool is_bracketed(std::string_view text) {
  return text.starts_with('[') && text.ends_with(']');
}

/// Parses a name that is a GUID in decimal, which is how the text format writes a function without
/// a name. No real symbol is a number of ten or more digits.
inline std::optional<uint64_t> guid_in_text(std::string_view name) {
  return name.size() >= 10 && is_digit(name.front()) ? parse_number(name) : std::nullopt;
}

}  // namespace profpipe::sample

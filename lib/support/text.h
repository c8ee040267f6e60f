// Small pieces of text handling that every reader needs.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace profpipe {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_space(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

constexpr std::string_view trim_start(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  return text;
}

constexpr std::string_view trim_end(std::string_view text) {
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

constexpr std::string_view trim(std::string_view text) { return trim_start(trim_end(text)); }

/// Removes `prefix` if `text` starts with it.
constexpr bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Parses all of `text` as a number. Returns nullopt if it is not one or does not fit in `Number`.
template <typename Number = uint64_t>
std::optional<Number> parse_number(std::string_view text) {
  Number value{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

/// Returns the name of an enumerator. `words` must be in the order of the enumeration.
template <typename Enum>
constexpr std::string_view word_for(Enum value, std::span<const std::string_view> words) {
  return words[static_cast<size_t>(value)];
}

/// Formats a number with thousands separators, as in "1,234,567".
std::string with_commas(uint64_t number);

/// Formats `part` as a percentage of `whole`, as in "12.5%". The result is "0.0%" if `whole` is 0.
std::string percent(uint64_t part, uint64_t whole);

}  // namespace profpipe

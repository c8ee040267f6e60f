// Readers of the optional fields of the records that no kind has a model for.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "names/guid.h"
#include "names/suffix.h"
#include "stream/json.h"
#include "support/text.h"

namespace profpipe::site {

/// Returns an empty string if the field is absent.
inline std::string text_field(stream::Value fields, std::string_view key) {
  const std::optional<stream::Value> value = fields.find(key);
  return std::string(value ? value->string() : "");
}

/// Reads a number that may have a sign and a fraction.
inline double real_number(stream::Value value) {
  const auto parsed = value.is_number() ? parse_number<double>(value.token().text) : std::nullopt;
  if (!parsed) value.fail("a number");
  return *parsed;
}

/// Returns an object's `function`, or else its `guid` in decimal.
inline std::string function_label(stream::Value fields) {
  const std::optional<stream::Value> function = fields.find("function");
  return std::string((function ? *function : fields.require("guid")).string());
}

/// The GUID under which symbols::Definitions has the function with this label.
inline uint64_t guid_of_label(std::string_view label) {
  return parse_number(label).value_or(names::guid_of(names::profile_name(label)));
}

}  // namespace profpipe::site

#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace profpipe::names {

/// Demangles a name in Rust's legacy scheme, which is Itanium mangling that ends in a hash. Returns
/// the path with its escapes decoded and without the hash. `name` must have no compiler suffix.
std::optional<std::string> demangle_legacy_rust(std::string_view name);

}  // namespace profpipe::names

#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace profpipe::names {

/// A name in Rust's legacy scheme, which borrows C++'s and ends in a hash: the path with its
/// escapes decoded, and without the hash. `name` has no compiler suffix.
std::optional<std::string> demangle_legacy_rust(std::string_view name);

}  // namespace profpipe::names

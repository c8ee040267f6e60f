#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace profpipe::names {

/// Demangles a name in Rust's legacy scheme, which is Itanium mangling that ends in a hash. Returns
/// the path with its escapes decoded and without the hash. `name` must have no compiler suffix.
std::optional<std::string> demangle_legacy_rust(std::string_view name);

/// Returns a legacy name up to the end of its hash, or `name` if no suffix follows one. The first
/// dot does not end such a name, because ".." spells "::" within it.
std::string_view legacy_rust_stem(std::string_view name);

/// Where a v0 name could end with the crate that instantiated it: the offset of that ending, and
/// the name of the crate. The ending is real only if the text before it is a whole name.
struct CrateEnding {
  size_t offset;
  std::string_view crate;
};
std::vector<CrateEnding> possible_crate_endings(std::string_view name);

}  // namespace profpipe::names

#include "names/rust_paths.h"

#include <algorithm>
#include <map>

#include "names/demangle/rust.h"
#include "names/suffix.h"
#include "support/error.h"
#include "support/sort_unique.h"

namespace profpipe::names {

std::optional<std::string> RustPaths::operator()(std::string_view symbol) {
  if (!symbol.starts_with("_R") && !symbol.starts_with("__R"))
    return demangle_legacy_rust(legacy_rust_stem(symbol));
  std::string path;
  if (demangler_.demangle(without_suffixes(symbol), path) != Outcome::kDemangled)
    return std::nullopt;
  return path;
}

RustAliases::RustAliases(const std::array<std::vector<Name>, 2>& builds, const Pool& pool) {
  RustPaths path_of;
  std::map<std::string, std::array<std::vector<Name>, 2>> instances;
  for (size_t build = 0; build < builds.size(); ++build) {
    std::vector<Name> names = builds[build];
    sort_unique(names);
    for (const Name name : names) {
      const std::string_view text = pool.text(name);
      if (const auto path = path_of(text.substr(text.rfind(';') + 1)))
        instances[*path][build].push_back(name);
    }
  }
  for (const auto& [path, sides] : instances) {
    const auto& [before, after] = sides;
    const auto is_old = [&](Name name) { return std::ranges::binary_search(before, name); };
    if (before.empty() || after.empty() || std::ranges::any_of(after, is_old)) continue;
    const Name alias = std::ranges::min(after, {}, [&](Name name) { return pool.text(name); });
    for (const std::vector<Name>& side : sides) {
      for (const Name name : side) aliases_[index(name)] = alias;
    }
    ++paired_;
  }
}

void RustAliases::warn_if_used(const Warn& warn) const {
  if (paired_ == 0) return;
  warn(concat("the overlap is not llvm-profdata's, because it pairs ",
              counted(paired_, "Rust function"), " whose hashes differ"));
}

}  // namespace profpipe::names

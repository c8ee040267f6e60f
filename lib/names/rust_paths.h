// Tells that two Rust symbols are one function in two builds.
//
// Both of Rust's manglings contain hashes that change with the compiler's flags and version, and
// with any dependency. What stays is the function's path, such as "demo::walk".
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "names/demangle/builtin.h"
#include "names/pool.h"
#include "support/error.h"

namespace profpipe::names {

class RustPaths {
 public:
  /// Returns nullopt unless `symbol` is Rust's. The instances of a generic function share one path
  /// in the legacy mangling, and have their arguments in it in v0.
  std::optional<std::string> operator()(std::string_view symbol);

 private:
  BuiltinDemangler demangler_{Style::kFull};
};

/// The names under which two builds' functions are compared.
class RustAliases {
 public:
  /// A path is paired if both builds have it, but never under the same symbol. `builds` may repeat
  /// names. A name may have a file and a semicolon before its symbol.
  RustAliases(const std::array<std::vector<Name>, 2>& builds, const Pool& pool);

  /// Returns one of the second build's names for all names of a paired path, or else `name`.
  Name operator()(Name name) const {
    const auto alias = aliases_.find(index(name));
    return alias == aliases_.end() ? name : alias->second;
  }

  /// Says, if any path is paired, that the figures are not llvm-profdata's.
  void warn_if_used(const Warn& warn) const;

 private:
  llvm::DenseMap<uint64_t, Name> aliases_;
  size_t paired_ = 0;
};

}  // namespace profpipe::names

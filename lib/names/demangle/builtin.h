// The built-in demangler, which recognizes the mangling scheme of a name by its prefix.
#pragma once

#include <string>
#include <string_view>

#include "names/demangle/itanium.h"
#include "names/demangle/style.h"
#include "process/forked_worker.h"

namespace profpipe::names {

/// Whether `word` has the prefix of a supported mangling scheme.
bool may_be_mangled(std::string_view word);

/// Approximates the short style for a name that is already demangled.
std::string shortened(std::string_view demangled);

/// Demangles Itanium, Rust (v0 and legacy), MSVC and D names.
///
/// Of LLVM's demanglers, only the Itanium printer can be interrupted, and none of the parsers can.
/// A name that is very long, or has enough back references to expand enormously, is therefore
/// demangled in a forked worker, which may safely crash or time out. Almost no real name needs
/// this.
class BuiltinDemangler {
 public:
  explicit BuiltinDemangler(Style style);

  /// Appends the demangled name to `out` on success.
  Outcome demangle(std::string_view name, std::string& out);

 private:
  Outcome demangle_unguarded(std::string_view name, std::string& out);
  Outcome demangle_bare(std::string_view name, std::string& out);

  Style style_;
  ItaniumDemangler itanium_;
  process::ForkedWorker worker_;
};

}  // namespace profpipe::names

// Demangling one name, in whichever scheme it is.
#pragma once

#include <string>
#include <string_view>

#include "names/demangle/itanium.h"
#include "names/demangle/style.h"
#include "process/forked_worker.h"

namespace profpipe::names {

/// Whether `word` starts as names do in a scheme that we read.
bool may_be_mangled(std::string_view word);

/// The short style of a name that is demangled already, as far as its text allows.
std::string shortened(std::string_view demangled);

/// Itanium, Rust v0 and legacy, MSVC and D.
///
/// Only LLVM's Itanium printer can be stopped from outside, and none of its parsers. So a name
/// that is very long, or has enough back references to explode, is tried in a forked copy of this
/// process, which may crash or run out of time. Nearly all real names are plainly harmless.
class BuiltinDemangler {
 public:
  explicit BuiltinDemangler(Style style);

  /// Appends to `out` if it succeeds.
  Outcome demangle(std::string_view name, std::string& out);

 private:
  Outcome demangle_unguarded(std::string_view name, std::string& out);
  Outcome demangle_bare(std::string_view name, std::string& out);

  Style style_;
  ItaniumDemangler itanium_;
  process::ForkedWorker worker_;
};

}  // namespace profpipe::names

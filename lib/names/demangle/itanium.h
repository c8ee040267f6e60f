#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "names/demangle/style.h"

namespace profpipe::names {

/// Whether `name` starts with one to four underscores and a Z, which covers Mach-O and block names.
constexpr bool is_itanium(std::string_view name) {
  const size_t underscores = name.find_first_not_of('_');
  return underscores >= 1 && underscores <= 4 && name[underscores] == 'Z';
}

/// Prints C++ names as llvm-cxxfilt does, with a bound on the output, and reuses its memory.
class ItaniumDemangler {
 public:
  ItaniumDemangler();
  ~ItaniumDemangler();

  /// Appends the demangled name to `out` on success.
  Outcome demangle(std::string_view name, Style style, std::string& out);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace profpipe::names

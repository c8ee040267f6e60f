#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "names/demangle/builtin.h"
#include "names/string_table.h"
#include "support/error.h"

namespace profpipe::names {

struct DemangleOptions {
  std::optional<Style> style;
  std::string command;  // A shell command to use in place of the built-in demangler.
};

/// Gives readable names, and works out each distinct one once.
///
/// An outside command is run once for many names, so announce them with want() first.
class Demangler {
 public:
  static constexpr size_t kCacheBytes = size_t{32} << 20;

  /// `warn` hears of each name that stays mangled because it is too large.
  Demangler(const DemangleOptions& options, Warn warn);

  bool is_outside() const { return !command_.empty(); }

  void want(std::string_view name) { names_.add(name); }

  /// The readable name, or `name` itself if it has none. It lasts until trim().
  std::string_view operator()(std::string_view name) {
    const uint32_t number = names_.add(name).number;
    if (number >= answers_.size()) answer_all();
    return answers_[number];
  }

  /// Appends the same to `out`, past the cache. Not for an outside command.
  void append(std::string_view name, std::string& out);

  /// Empties the cache if it is over its bound.
  void trim();

 private:
  void answer_all();
  void ask_command();

  std::string command_;
  BuiltinDemangler builtin_;
  Warn warn_;
  StringTable names_;
  std::vector<std::string_view> answers_;  // For the first names; the others wait.
  std::string scratch_;
};

}  // namespace profpipe::names

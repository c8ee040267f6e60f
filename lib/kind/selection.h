// llvm-profdata's options for renaming and selecting functions, which several kinds of profile
// take.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "names/pool.h"

namespace llvm {
class Regex;
}

namespace profpipe::kind {

using Remapping = std::unordered_map<names::Name, names::Name>;

class Selection {
 public:
  std::string remapping_path;
  std::string only;  // `only` and `except` are regular expressions.
  std::string except;

  bool is_given() const { return !remapping_path.empty() || !only.empty() || !except.empty(); }

  /// Whether a kind has asked for the remapping, as each that applies a selection does.
  bool is_applied() const { return remapping_.has_value(); }

  /// The new name of each function that has one. The file is read only once, since it may be a
  /// pipe.
  const Remapping& remapping(names::Pool& pool) const;

 private:
  mutable std::optional<Remapping> remapping_;
};

/// A pattern that starts with a question mark is an MSVC name, and is matched literally.
llvm::Regex regex_of(const std::string& pattern);

/// Throws UsageError if `pattern` is not a valid regular expression.
void check_pattern(const std::string& pattern);

}  // namespace profpipe::kind

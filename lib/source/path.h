// The one rule for when two paths are the same source file, and for moving paths between trees.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace profpipe::source {

/// Returns `path` without "." and "..". A ".." after a symbolic link of this machine leads to the
/// parent of the link's target, as it did for the compiler. Other links stay as they are spelled.
std::string without_dots(std::string_view path);

/// The same for a path that may be from Windows: backslashes become slashes, and the letter of a
/// drive a capital.
std::string normal_path(std::string_view path);

/// Returns a normal path relative to the working directory if it is below that, or else unchanged.
std::string relative_if_below(const std::string& path);

/// Whether `path` is `end`, or ends with a slash and `end`.
bool ends_with_path(std::string_view path, std::string_view end);

/// Whether a normal path is that of a compiler's or the system's header or library, or of
/// the program with which CMake identifies a compiler.
bool is_system_path(std::string_view path);

/// The values of --prefix-map.
class PrefixMap {
 public:
  /// Adds "OLD=NEW", or throws UsageError.
  void add(const std::string& text);

  /// Returns the normal form of `path`, with its longest prefix of whole components replaced.
  std::string operator()(std::string_view path) const;

 private:
  std::vector<std::pair<std::string, std::string>> prefixes_;
};

}  // namespace profpipe::source

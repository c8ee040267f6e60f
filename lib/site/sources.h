// Finds the source files that records refer to, and names their pages.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace profpipe::site {

struct SourceOptions {
  std::vector<std::string> directories;
  std::vector<std::pair<std::string, std::string>> prefix_maps;
};

/// Returns `path` without "." and "..", and with the backslashes of Windows turned into slashes.
std::string normal_path(std::string_view path);

/// Parses "OLD=NEW", or throws UsageError.
std::pair<std::string, std::string> parse_prefix_map(const std::string& text);

/// Finds the source file that a record calls `path`. The longest matching prefix map is applied,
/// and the result is looked up in each source directory and then in the working directory. Only a
/// readable regular file within the size limit is accepted.
std::optional<std::string> find_source(std::string_view path, const SourceOptions& options);

/// Whether a path is that of a compiler's or the system's header or library.
bool is_system_path(std::string_view path);

/// Returns the file name of the page for `path`. It is readable, safe in a URL and unique to the
/// path.
std::string page_name(std::string_view path);
bool is_page_name(std::string_view name);

}  // namespace profpipe::site

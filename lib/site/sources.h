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

/// Parses "OLD=NEW", or throws UsageError.
std::pair<std::string, std::string> parse_prefix_map(const std::string& text);

/// Where the file that a remark calls `path` is: after the longest prefix map that applies, under
/// each directory in turn and then the working one. Only a regular file of a sane size counts.
std::optional<std::string> find_source(std::string_view path, const SourceOptions& options);

/// Whether a path is that of a compiler's or the system's header or library.
bool is_system_path(std::string_view path);

/// A file name for the page of `path`: readable, safe in a URL, and different for each path.
std::string page_name(std::string_view path);
bool is_page_name(std::string_view name);

}  // namespace profpipe::site

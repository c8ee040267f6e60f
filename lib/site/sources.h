// Finds the source files that records refer to, and names their pages.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "source/path.h"

namespace profpipe::site {

struct SourceOptions {
  std::vector<std::string> directories;
  source::PrefixMap prefix_map = {};
};

struct Source {
  std::string name;                  // What the site calls the file.
  std::optional<std::string> found;  // Where it can be read.
};

/// Finds the source that a record calls `file`, and whose full `path` it may give too. After the
/// prefix map, `file` is looked up in each source directory. Then `path` is tried, and last the
/// working directory. Only a readable regular file within the size limit is accepted.
Source find_source(std::string_view file, std::string_view path, const SourceOptions& options);

/// Returns the file name of the page for `path`. It is readable, safe in a URL and unique to the
/// path.
std::string page_name(std::string_view path);
bool is_page_name(std::string_view name);

}  // namespace profpipe::site

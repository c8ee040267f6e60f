#pragma once

#include <string>
#include <vector>

namespace profpipe::io {

bool is_directory(const std::string& path);

/// The regular files below a directory, sorted by path; for anything else, `path` itself.
/// Links to files count; links to directories are not followed, and outputs that are still being
/// written are left out. Throws if `path` does not exist.
std::vector<std::string> files_at(const std::string& path);

}  // namespace profpipe::io

#pragma once

#include <string>
#include <vector>

namespace profpipe::io {

/// The regular files below a directory, sorted by path; for anything else, `path` itself.
/// Links to files count; links to directories are not followed, and outputs that are still being
/// written are left out. Throws if `path` does not exist.
std::vector<std::string> files_at(const std::string& path);

struct FoundFile {
  std::string path;
  bool is_from_directory;  // Then the user did not name it, and it may be anything.
};

/// files_at() for each path in turn.
std::vector<FoundFile> find_files(const std::vector<std::string>& paths);

}  // namespace profpipe::io

#include "io/files.h"

#include <algorithm>
#include <filesystem>

#include "io/atomic/temporary.h"
#include "io/input.h"
#include "support/error.h"

namespace profpipe::io {

namespace fs = std::filesystem;

namespace {

void collect(const fs::path& directory, std::vector<std::string>& files) {
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, error)) {
    if (entry.path().filename().native().starts_with(kTemporaryPrefix)) continue;
    if (entry.is_directory()) {
      if (!entry.is_symlink()) collect(entry.path(), files);
    } else if (entry.is_regular_file() || !entry.exists()) {  // Reading reports a broken link.
      files.push_back(entry.path());
    }
  }
  if (error) throw Error(input_name(directory), ": cannot list: ", error.message());
}

}  // namespace

std::vector<std::string> files_at(const std::string& path) {
  if (path == "-") return {path};
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) throw Error(input_name(path), ": cannot open: ", error.message());
  if (!fs::is_directory(status)) return {path};
  std::vector<std::string> files;
  collect(path, files);
  std::ranges::sort(files);
  return files;
}

std::vector<FoundFile> find_files(const std::vector<std::string>& paths) {
  std::vector<FoundFile> found;
  for (const std::string& path : paths) {
    for (const std::string& file : files_at(path)) found.push_back({file, file != path});
  }
  return found;
}

}  // namespace profpipe::io

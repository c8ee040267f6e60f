// Telling whether two paths or descriptors are the same file.
#pragma once

#include <sys/stat.h>

#include <compare>
#include <optional>

namespace profpipe::io {

struct FileId {
  explicit FileId(const struct stat& status) : device(status.st_dev), inode(status.st_ino) {}

  auto operator<=>(const FileId&) const = default;

  dev_t device;
  ino_t inode;
};

/// Nothing if the descriptor is closed, or is a pipe, a terminal or another special file.
inline std::optional<FileId> regular_file_id(int descriptor) {
  struct stat status{};
  if (::fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return FileId(status);
}

/// Links are followed. Nothing if there is no such file.
inline std::optional<FileId> file_id(const char* path) {
  struct stat status{};
  if (::stat(path, &status) != 0) return std::nullopt;
  return FileId(status);
}

}  // namespace profpipe::io

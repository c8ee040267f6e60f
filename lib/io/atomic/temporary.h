// Temporary files for replacing an output file atomically.
#pragma once

#include <filesystem>
#include <string>

#include "io/atomic/cleanup.h"
#include "io/descriptor.h"

namespace profpipe::io {

constexpr std::string_view kTemporaryPrefix = ".profpipe-";

/// Returns a random file name that starts with kTemporaryPrefix.
std::string temporary_name();

/// A hidden file next to `target` that is either renamed to `target` or removed, even when a signal
/// terminates the process. Only SIGKILL leaves it behind.
class TemporaryFile {
 public:
  explicit TemporaryFile(std::filesystem::path target);
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile();

  int fd() const { return file_.get(); }

  void replace_target();

 private:
  std::filesystem::path target_;
  std::string path_;
  RemoveOnSignal removal_;
  Descriptor file_;
};

}  // namespace profpipe::io

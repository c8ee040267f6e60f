#pragma once

#include <filesystem>
#include <string>

#include "io/atomic/cleanup.h"
#include "io/descriptor.h"

namespace profpipe::io {

constexpr std::string_view kTemporaryPrefix = ".profpipe-";

/// A random one with that prefix.
std::string temporary_name();

/// A hidden file beside `target` that either takes its place or goes away, also when a signal
/// ends the process. Only SIGKILL leaves it behind.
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

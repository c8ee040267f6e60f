#pragma once

#include <csignal>
#include <filesystem>
#include <string_view>

#include "io/descriptor.h"

namespace profpipe::io {

/// Files that replace those of a directory together, once all are written. A signal that would end
/// the process waits until this is gone, so only SIGKILL leaves anything behind.
class Staging {
 public:
  /// Creates `target` if need be, and waits until no other process is staging files for it.
  explicit Staging(std::filesystem::path target);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  /// `name` is relative to the target. Several threads may write at once.
  void write(const std::filesystem::path& name, std::string_view bytes) const;

  void commit() const;

 private:
  std::filesystem::path target_;
  std::filesystem::path stage_;
  Descriptor lock_;
  sigset_t old_mask_ = {};
};

}  // namespace profpipe::io

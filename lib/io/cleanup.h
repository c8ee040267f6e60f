#pragma once

#include <sys/types.h>

#include <cstddef>

namespace profpipe::io {

/// While it lives, a signal that ends the process first removes a file or kills a process group.
class OnFatalSignal {
 public:
  /// `path` must outlive this.
  explicit OnFatalSignal(const char* path) : OnFatalSignal(path, 0) {}
  explicit OnFatalSignal(pid_t group) : OnFatalSignal(nullptr, group) {}
  OnFatalSignal(const OnFatalSignal&) = delete;
  OnFatalSignal& operator=(const OnFatalSignal&) = delete;
  ~OnFatalSignal();

 private:
  OnFatalSignal(const char* path, pid_t group);

  size_t slot_ = 0;
};

/// For a forked child, whose death must not clean up after its parent.
void forget_fatal_signals();

}  // namespace profpipe::io

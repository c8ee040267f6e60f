#pragma once

#include <array>
#include <csignal>
#include <cstddef>

namespace profpipe::io {

inline constexpr std::array kEndingSignals = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGABRT};

/// While it lives, a signal that ends the process first removes a file.
class RemoveOnSignal {
 public:
  /// `path` must outlive this.
  explicit RemoveOnSignal(const char* path);
  RemoveOnSignal(const RemoveOnSignal&) = delete;
  RemoveOnSignal& operator=(const RemoveOnSignal&) = delete;
  ~RemoveOnSignal();

 private:
  size_t slot_ = 0;
};

/// For a forked child, whose death must not remove its parent's files.
void remove_nothing_on_signal();

}  // namespace profpipe::io

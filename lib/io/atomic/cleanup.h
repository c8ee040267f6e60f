// Removes temporary files when a signal terminates the process.
#pragma once

#include <array>
#include <csignal>
#include <cstddef>

namespace profpipe::io {

inline constexpr std::array kEndingSignals = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGABRT};

/// While this object exists, a signal that terminates the process first removes the given file.
class RemoveOnSignal {
 public:
  /// `path` must outlive this object.
  explicit RemoveOnSignal(const char* path);
  RemoveOnSignal(const RemoveOnSignal&) = delete;
  RemoveOnSignal& operator=(const RemoveOnSignal&) = delete;
  ~RemoveOnSignal();

 private:
  size_t slot_ = 0;
};

/// Cancels all removals. A forked child calls this so that its death leaves its parent's files
/// alone.
void remove_nothing_on_signal();

}  // namespace profpipe::io

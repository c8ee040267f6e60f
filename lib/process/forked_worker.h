#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "io/descriptor.h"

namespace profpipe::process {

/// Runs a function in a forked child process, so that a stack overflow or an endless loop in it is
/// harmless. The child is forked at the first call and reused until it dies or this object is
/// destroyed.
class ForkedWorker {
 public:
  using Function = std::function<std::string(std::string_view)>;

  /// `function` must take no lock that another thread may hold; malloc is safe.
  explicit ForkedWorker(Function function) : function_(std::move(function)) {}
  ForkedWorker(const ForkedWorker&) = delete;
  ForkedWorker& operator=(const ForkedWorker&) = delete;
  ~ForkedWorker() { stop(); }

  /// Returns the function's result, or nullopt if it crashes or needs more than `cpu_time`.
  std::optional<std::string> call(std::string_view argument, std::chrono::microseconds cpu_time);

 private:
  void start();
  void stop();

  Function function_;
  pid_t pid_ = 0;
  io::Descriptor socket_;
};

}  // namespace profpipe::process

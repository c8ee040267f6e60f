#pragma once

#include <chrono>
#include <cstddef>
#include <mutex>
#include <string>

namespace profpipe::cli {

/// "merge: 37 of 200 inputs" on standard error, if that is a terminal and the work takes a while.
class Progress {
 public:
  Progress(std::string filter, size_t total, std::string unit);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase(); }

  /// Counts one unit as done. Any thread may call this.
  void step();

  /// Clears the line, so that something else can be printed.
  static void erase();

 private:
  std::string filter_;
  size_t total_;
  std::string unit_;
  bool visible_;

  std::mutex mutex_;
  size_t done_ = 0;
  std::chrono::steady_clock::time_point next_update_;
};

}  // namespace profpipe::cli

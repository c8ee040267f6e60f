// Puts the records and warnings of parallel jobs in the order that one thread would give them.
//
// run_in_order() makes a worker wait for its turn to write. One source file can take a hundred
// times as long to compile as the next, so here a worker leaves its results and takes another job.
#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "stream/writer.h"

namespace profpipe::symbols {

class OrderedResults {
 public:
  OrderedResults(size_t jobs, stream::Writer& writer) : jobs_(jobs), writer_(writer) {}

  /// Runs job `index`, and passes on the results whose turn has come. An exception is a result too:
  /// it is rethrown in its turn, and nothing follows it.
  void run(size_t index, const std::function<void()>& job);

  /// Writes records for a running job. They are held in memory only while an earlier job runs.
  void write(size_t index, const std::function<void(stream::Writer&)>& produce);

  /// Calls `action` in the turn of a running job. No two actions run at once.
  void defer(size_t index, std::function<void()> action);

 private:
  struct Job {
    std::string records;
    std::vector<std::function<void()>> actions;
    std::exception_ptr failure;
    bool is_done = false;
  };

  void pass_on(Job& job);

  std::vector<Job> jobs_;
  stream::Writer& writer_;
  std::mutex mutex_;
  std::atomic<size_t> turn_ = 0;
  bool has_failed_ = false;
};

}  // namespace profpipe::symbols

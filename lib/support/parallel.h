#pragma once

#include <cstddef>
#include <functional>

namespace profpipe {

/// One thread for each core that this process may use.
unsigned available_threads();

/// Calls `task(index, worker)` for each index below `count`, on up to `threads` workers numbered
/// from 0. After a task throws no more are started, and what the lowest index threw is rethrown:
/// the same error as with one thread.
void for_each_index(size_t count, unsigned threads,
                    const std::function<void(size_t index, unsigned worker)>& task);

/// The steps that each piece of an input goes through. They are given the worker's number.
struct Stages {
  std::function<bool(unsigned)> read;   // One worker at a time. False at the end.
  std::function<void(unsigned)> work;   // Many at once.
  std::function<void(unsigned)> write;  // One at a time, in the order of reading.
};

/// Stops after the first piece at which a step throws, and rethrows that.
void run_in_order(unsigned threads, const Stages& stages);

}  // namespace profpipe

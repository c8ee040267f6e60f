#pragma once

#include <cstddef>
#include <functional>

namespace profpipe {

/// Returns the number of cores that this process may use.
unsigned available_threads();

/// Returns at most `threads`, but leaves a core to the process at the other end of a pipe. Threads
/// that take turns lose time whenever one of them has to wait for a core.
unsigned threads_beside_pipe(unsigned threads);

/// Calls `task(index, worker)` for each index below `count`, on up to `threads` workers numbered
/// from 0. After a task throws, no more are started. The exception of the lowest index is rethrown,
/// so the error is the same as with one thread.
void for_each_index(size_t count, unsigned threads,
                    const std::function<void(size_t index, unsigned worker)>& task);

/// The stages that each piece of an input passes through. Each stage gets the worker's index.
struct Stages {
  std::function<bool(unsigned)> read;   // Runs serially, and returns false at the end of the input.
  std::function<void(unsigned)> work;   // Runs in parallel.
  std::function<void(unsigned)> write;  // Runs serially, in the order of reading.

  /// Whether `read` would return without waiting for a writer. If not, the pieces under way are
  /// finished first, so that a fault in them is reported even if no more input ever comes.
  std::function<bool()> is_ready = [] { return true; };
};

/// Passes pieces through `stages` until the input ends. If a stage throws, the earlier pieces are
/// still written and then the exception is rethrown.
void run_in_order(unsigned threads, const Stages& stages);

}  // namespace profpipe

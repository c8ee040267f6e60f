#pragma once

#include <cstddef>
#include <functional>

namespace profpipe::io {

/// One thread for each core that this process may use.
unsigned available_threads();

/// Calls `task(index, worker)` for each index below `count`, on up to `threads` workers numbered
/// from 0. After a task throws no more are started, and what the lowest index threw is rethrown:
/// the same error as with one thread.
void for_each_index(size_t count, unsigned threads,
                    const std::function<void(size_t index, unsigned worker)>& task);

}  // namespace profpipe::io

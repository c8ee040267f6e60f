#include "io/parallel.h"

#include <llvm/Support/Threading.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace profpipe::io {

unsigned available_threads() { return llvm::hardware_concurrency().compute_thread_count(); }

void for_each_index(size_t count, unsigned threads,
                    const std::function<void(size_t index, unsigned worker)>& task) {
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  size_t failed_index = count;
  std::exception_ptr failure;

  const auto work = [&](unsigned worker) {
    for (size_t index = next++; index < count; index = next++) {
      try {
        task(index, worker);
      } catch (...) {
        next = count;
        const std::scoped_lock lock(mutex);
        if (index < failed_index) {
          failed_index = index;
          failure = std::current_exception();
        }
      }
    }
  };

  {
    std::vector<std::jthread> helpers;
    for (unsigned worker = 1; worker < std::min<size_t>(threads, count); ++worker) {
      helpers.emplace_back(work, worker);
    }
    work(0);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace profpipe::io

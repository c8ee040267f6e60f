#include "support/parallel.h"

#include <llvm/Support/Threading.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace profpipe {

unsigned available_threads() { return llvm::hardware_concurrency().compute_thread_count(); }

unsigned threads_beside_pipe(unsigned threads) {
  return std::max(1U, std::min(threads, available_threads() - 1));
}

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

void run_in_order(unsigned threads, const Stages& stages) {
  std::mutex reading;
  size_t pieces_read = 0;
  std::atomic<bool> is_over = false;

  std::mutex writing;
  std::condition_variable turn_passed;
  size_t pieces_written = 0;
  std::exception_ptr first_failure;

  const auto wait_for_turn = [&](size_t piece) {
    std::unique_lock lock(writing);
    turn_passed.wait(lock, [&] { return pieces_written == piece; });
    return lock;
  };

  const auto pass_piece = [&](unsigned worker) {
    size_t piece = 0;
    std::exception_ptr failure;
    {
      std::unique_lock lock(reading);
      piece = pieces_read;
      try {
        if (!is_over && !stages.is_ready()) wait_for_turn(piece);
        if (is_over || !stages.read(worker)) return false;
        ++pieces_read;
        lock.unlock();
        stages.work(worker);
      } catch (...) {
        if (lock.owns_lock()) ++pieces_read;
        failure = std::current_exception();
        is_over = true;
      }
    }
    const std::unique_lock lock = wait_for_turn(piece);
    try {
      if (failure) std::rethrow_exception(failure);
      if (!first_failure) stages.write(worker);
    } catch (...) {
      if (!first_failure) first_failure = std::current_exception();
      is_over = true;
    }
    ++pieces_written;
    turn_passed.notify_all();
    return true;
  };

  for_each_index(threads, threads, [&](size_t, unsigned worker) {
    while (pass_piece(worker)) {
    }
  });
  if (first_failure) std::rethrow_exception(first_failure);
}

}  // namespace profpipe

#include "cli/progress.h"

#include <unistd.h>

#include <atomic>
#include <cstdio>

#include "support/error.h"

namespace profpipe::cli {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds kInterval{200};
constexpr const char* kClearLine = "\r\033[K";

std::atomic<bool> line_is_shown = false;

}  // namespace

Progress::Progress(std::string filter, size_t total, std::string unit)
    : filter_(std::move(filter)),
      total_(total),
      unit_(std::move(unit)),
      visible_(::isatty(STDERR_FILENO) != 0),
      next_update_(Clock::now() + kInterval) {}

void Progress::step() {
  if (!visible_) return;
  const std::scoped_lock lock(mutex_);
  ++done_;
  if (Clock::now() < next_update_) return;
  next_update_ = Clock::now() + kInterval;
  std::fputs(concat(kClearLine, filter_, ": ", done_, " of ", counted(total_, unit_)).c_str(),
             stderr);
  line_is_shown = true;
}

void Progress::erase() {
  if (line_is_shown.exchange(false)) std::fputs(kClearLine, stderr);
}

}  // namespace profpipe::cli

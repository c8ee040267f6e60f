#include "io/atomic/cleanup.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

namespace profpipe::io {
namespace {

/// The table has a fixed size because a signal handler cannot take a lock. No filter has more than
/// a few outputs at once.
std::array<std::atomic<const char*>, 16> paths;

void remove_and_die(int signal) {
  for (const char* path : paths) {
    if (path != nullptr) ::unlink(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void catch_signals() {
  for (const int signal : kEndingSignals) {
    // A signal that our parent ignores, as nohup does, stays ignored.
    if (std::signal(signal, remove_and_die) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

}  // namespace

RemoveOnSignal::RemoveOnSignal(const char* path) {
  static std::once_flag once;
  std::call_once(once, catch_signals);
  for (const char* none = nullptr; !paths.at(slot_).compare_exchange_strong(none, path);
       none = nullptr)
    ++slot_;
}

RemoveOnSignal::~RemoveOnSignal() { paths[slot_] = nullptr; }

void remove_nothing_on_signal() {
  for (std::atomic<const char*>& path : paths) path = nullptr;
}

}  // namespace profpipe::io

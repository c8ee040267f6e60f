#include "io/cleanup.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>
#include <stdexcept>

namespace profpipe::io {
namespace {

struct Slot {
  std::atomic<bool> is_taken;
  std::atomic<const char*> path;
  std::atomic<pid_t> group;
};

/// Fixed, because a signal handler cannot lock. No filter has more than a few at once.
std::array<Slot, 16> slots;

void clean_up_and_die(int signal) {
  for (const Slot& slot : slots) {
    if (const char* path = slot.path) ::unlink(path);
    if (const pid_t group = slot.group) ::kill(-group, SIGKILL);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void catch_signals() {
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGABRT}) {
    // A signal that our parent ignores, as nohup does, stays ignored.
    if (std::signal(signal, clean_up_and_die) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

void release(Slot& slot) {
  slot.path = nullptr;
  slot.group = 0;
  slot.is_taken = false;
}

}  // namespace

OnFatalSignal::OnFatalSignal(const char* path, pid_t group) {
  static std::once_flag once;
  std::call_once(once, catch_signals);
  while (slots.at(slot_).is_taken.exchange(true)) ++slot_;
  slots[slot_].path = path;
  slots[slot_].group = group;
}

OnFatalSignal::~OnFatalSignal() { release(slots[slot_]); }

void forget_fatal_signals() {
  for (Slot& slot : slots) release(slot);
}

}  // namespace profpipe::io

#include "io/temporary.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <random>

#include "io/error.h"

namespace profpipe::io {
namespace {

/// The paths to remove on a signal. No filter has more than a few outputs open at once.
std::array<std::atomic<const char*>, 8> live_paths;

void swap_live_path(const char* from, const char* to) {
  for (std::atomic<const char*>& slot : live_paths) {
    const char* expected = from;
    if (slot.compare_exchange_strong(expected, to)) return;
  }
}

void remove_live_paths_and_die(int signal) {
  for (const std::atomic<const char*>& slot : live_paths) {
    if (const char* path = slot.load()) ::unlink(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void catch_signals() {
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGABRT}) {
    // A signal that our parent ignores, as nohup does, stays ignored.
    if (std::signal(signal, remove_live_paths_and_die) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

}  // namespace

TemporaryFile::TemporaryFile(std::filesystem::path target) : target_(std::move(target)) {
  static std::once_flag once;
  std::call_once(once, catch_signals);

  std::random_device random;
  path_ = target_.parent_path() / concat(kTemporaryPrefix, std::hex, random(), random());
  swap_live_path(nullptr, path_.c_str());
  file_ = Descriptor(::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file_) {
    swap_live_path(path_.c_str(), nullptr);
    throw_system_error(printable(target_.native()), "create");
  }
  struct stat old{};
  if (::stat(target_.c_str(), &old) == 0) ::fchmod(file_.get(), old.st_mode & 0777);
}

TemporaryFile::~TemporaryFile() {
  ::unlink(path_.c_str());
  swap_live_path(path_.c_str(), nullptr);
}

void TemporaryFile::replace_target() {
  if (!file_.close() || std::rename(path_.c_str(), target_.c_str()) != 0) {
    throw_system_error(printable(target_.native()), "write");
  }
}

}  // namespace profpipe::io

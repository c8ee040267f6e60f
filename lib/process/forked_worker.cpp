#include "process/forked_worker.h"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

#include "io/atomic/cleanup.h"
#include "support/error.h"

namespace profpipe::process {
namespace {

struct Header {
  size_t size;
  std::chrono::microseconds cpu_time;
};

bool send_bytes(int socket, const void* bytes, size_t size) {
  return ::send(socket, bytes, size, MSG_NOSIGNAL) == static_cast<ssize_t>(size);
}

bool receive_bytes(int socket, void* bytes, size_t size) {
  return size == 0 || ::recv(socket, bytes, size, MSG_WAITALL) == static_cast<ssize_t>(size);
}

bool send_message(int socket, std::string_view text, std::chrono::microseconds cpu_time = {}) {
  const Header header{text.size(), cpu_time};
  return send_bytes(socket, &header, sizeof header) && send_bytes(socket, text.data(), text.size());
}

bool receive_message(int socket, Header& header, std::string& text) {
  if (!receive_bytes(socket, &header, sizeof header)) return false;
  text.resize(header.size);
  return receive_bytes(socket, text.data(), text.size());
}

/// SIGPROF ends the process when the time is used up.
void limit_cpu_time(std::chrono::microseconds time) {
  const itimerval timer{{}, {time.count() / 1'000'000, time.count() % 1'000'000}};
  ::setitimer(ITIMER_PROF, &timer, nullptr);
}

[[noreturn]] void serve(int socket, const ForkedWorker::Function& function) noexcept {
  // The worker is expected to crash at times, so it must leave no core file or message. It also
  // closes the inherited descriptors, so that it holds no pipe open.
  io::remove_nothing_on_signal();
  ::prctl(PR_SET_DUMPABLE, 0);
  for (const int signal : {SIGSEGV, SIGPROF}) std::signal(signal, SIG_DFL);
  ::dup2(socket, 0);
  ::closefrom(1);

  Header header{};
  for (std::string argument; receive_message(0, header, argument);) {
    limit_cpu_time(header.cpu_time);
    if (!send_message(0, function(argument))) break;
  }
  ::_exit(0);
}

}  // namespace

void ForkedWorker::start() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_system_error("a socket pair", "create");
  }
  socket_ = io::Descriptor(ends[0]);
  const io::Descriptor child_end(ends[1]);
  pid_ = ::fork();
  if (pid_ < 0) throw_system_error("a process", "start");
  if (pid_ == 0) serve(child_end.get(), function_);
}

void ForkedWorker::stop() {
  socket_.close();  // Closing the socket ends the worker's loop.
  if (pid_ > 0) ::waitpid(std::exchange(pid_, 0), nullptr, 0);
}

std::optional<std::string> ForkedWorker::call(std::string_view argument,
                                              std::chrono::microseconds cpu_time) {
  if (pid_ <= 0) start();
  Header header{};
  std::string result;
  if (send_message(socket_.get(), argument, cpu_time) &&
      receive_message(socket_.get(), header, result)) {
    return result;
  }
  stop();
  return std::nullopt;
}

}  // namespace profpipe::process

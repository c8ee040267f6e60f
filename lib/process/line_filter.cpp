#include "process/line_filter.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <optional>

#include "io/descriptor.h"
#include "io/lines.h"
#include "support/error.h"

namespace profpipe::process {
namespace {

using Clock = std::chrono::steady_clock;

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw_system_error("a pipe", "create");
    read_end = io::Descriptor(ends[0]);
    write_end = io::Descriptor(ends[1]);
  }

  io::Descriptor read_end;
  io::Descriptor write_end;
};

/// A shell in a process group of its own, which ends with this object or this process.
///
/// The group's leader only waits on a pipe from this process, and kills the group when the pipe
/// closes. The shell's own children are therefore killed even if this process dies by SIGKILL.
class Shell {
 public:
  Shell(const std::string& command, io::Descriptor input, io::Descriptor output) {
    std::signal(SIGCHLD, SIG_DFL);  // An ignored SIGCHLD would discard the exit status.
    leader_ = start("read -r _; kill -9 0", lifeline_.read_end.get(), lifeline_.read_end.get(), 0);
    pid_ = start(command, input.get(), output.get(), leader_);
  }

  ~Shell() {
    ::kill(-leader_, SIGKILL);
    ::kill(pid_, SIGKILL);  // The shell may have left the group.
    for (const pid_t pid : {leader_, pid_}) ::waitpid(pid, nullptr, 0);
  }

  /// Returns nullopt while the shell runs, "" if it succeeded, or else a description of its
  /// failure.
  std::optional<std::string> outcome() const {
    siginfo_t info{};
    // WNOWAIT keeps the pid reserved, so that the destructor cannot kill another process.
    ::waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT);
    if (info.si_pid == 0) return std::nullopt;
    if (info.si_code != CLD_EXITED) return concat("was killed by signal ", info.si_status);
    if (info.si_status == 126 || info.si_status == 127) return "could not be started";
    return info.si_status == 0 ? "" : concat("exited with status ", info.si_status);
  }

 private:
  static pid_t start(const std::string& command, int input, int output, pid_t group) {
    const pid_t pid = ::fork();
    if (pid < 0) throw_system_error(excerpt(command), "start");
    ::setpgid(pid, group);  // Both processes set the group, since either may run first.
    if (pid > 0) return pid;
    std::signal(SIGPIPE, SIG_DFL);
    std::signal(SIGXFSZ, SIG_DFL);
    if (::dup2(input, STDIN_FILENO) >= 0 && ::dup2(output, STDOUT_FILENO) >= 0) {
      ::execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
    }
    ::_exit(127);
  }

  Pipe lifeline_;
  pid_t leader_ = 0;
  pid_t pid_ = 0;
};

class FilterRun {
 public:
  FilterRun(const std::string& command, const std::vector<std::string_view>& lines)
      : command_(command),
        expected_(lines.size()),
        shell_(command, std::move(to_child_.read_end), std::move(from_child_.write_end)) {
    for (const std::string_view line : lines) input_.append(line) += '\n';
    unsent_ = input_;
    ::fcntl(to_child_.write_end.get(), F_SETFL, O_NONBLOCK);
  }

  std::vector<std::string> run(std::chrono::milliseconds timeout) {
    for (Clock::time_point deadline = Clock::now() + timeout;;) {
      // The status is checked first, so that everything written before the exit is read below.
      const std::optional<std::string> outcome = shell_.outcome();
      if (exchange(outcome ? 0 : 1)) {
        deadline = Clock::now() + timeout;
      } else if (outcome) {
        return finish(*outcome);
      } else if (Clock::now() > deadline) {
        fail("stopped responding after ", answers_.size(), " of ", counted(expected_, "line"));
      }
    }
  }

 private:
  template <typename... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    throw Error("the command ", excerpt(command_), " ", parts...);
  }

  /// Writes and reads whatever is ready within `wait_ms`. Returns false if neither pipe was ready.
  bool exchange(int wait_ms) {
    std::array<pollfd, 2> ends = {
        {{to_child_.write_end.get(), POLLOUT, 0}, {from_child_.read_end.get(), POLLIN, 0}}};
    if (::poll(ends.data(), ends.size(), wait_ms) <= 0) return false;
    if (ends[0].revents != 0) send();
    if (ends[1].revents != 0) receive();
    return true;
  }

  void send() {
    const ssize_t count = ::write(to_child_.write_end.get(), unsent_.data(), unsent_.size());
    if (count > 0) unsent_.remove_prefix(static_cast<size_t>(count));
    if (unsent_.empty() || (count < 0 && errno == EPIPE)) to_child_.write_end.close();
  }

  void receive() {
    std::array<char, 1 << 16> block;
    const ssize_t count = ::read(from_child_.read_end.get(), block.data(), block.size());
    if (count == 0) from_child_.read_end.close();
    for (std::string_view rest(block.data(), std::max<ssize_t>(count, 0)); !rest.empty();) {
      if (answers_.size() == expected_)
        fail("answered with more than the ", counted(expected_, "line"), " asked");
      const size_t end = std::min(rest.find('\n'), rest.size());
      partial_ += rest.substr(0, end);
      if (partial_.size() > io::kMaxLineLength) fail("answered with a line that does not end");
      if (end < rest.size()) end_answer();
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
  }

  void end_answer() {
    if (partial_.ends_with('\r')) partial_.pop_back();
    answers_.push_back(std::exchange(partial_, {}));
  }

  std::vector<std::string> finish(const std::string& failure) {
    if (!failure.empty()) fail(failure);
    if (!partial_.empty()) end_answer();
    if (answers_.size() < expected_)
      fail("answered only ", answers_.size(), " of ", counted(expected_, "line"));
    return std::move(answers_);
  }

  const std::string& command_;
  size_t expected_;
  Pipe to_child_;
  Pipe from_child_;
  Shell shell_;
  std::string input_;
  std::string_view unsent_;
  std::string partial_;
  std::vector<std::string> answers_;
};

}  // namespace

std::vector<std::string> filter_lines(const std::string& command,
                                      const std::vector<std::string_view>& lines,
                                      std::chrono::milliseconds timeout) {
  return FilterRun(command, lines).run(timeout);
}

}  // namespace profpipe::process

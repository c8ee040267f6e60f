// A signal handler cannot clean up after SIGKILL, so two small helpers do it. The group's leader
// waits for a pipe from this process to close, and then kills the group, itself included. The
// janitor is outside the group. It waits for a pipe from the leader to close, and then removes the
// directory.
#include "process/workspace.h"

#include <fcntl.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <map>
#include <system_error>

#include "io/atomic/temporary.h"
#include "support/error.h"

namespace profpipe::process {
namespace {

namespace fs = std::filesystem;

/// Returns the end to read from and the end to write to.
std::pair<io::Descriptor, io::Descriptor> open_pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw_system_error("a pipe", "create");
  return {io::Descriptor(ends[0]), io::Descriptor(ends[1])};
}

io::Descriptor open_file(const fs::path& path, int flags) {
  io::Descriptor file(::open(path.c_str(), flags | O_CLOEXEC, 0600));
  if (!file) throw_system_error(printable(path.native()), "open");
  return file;
}

void make_directory(const fs::path& path) {
  if (::mkdir(path.c_str(), 0700) != 0) throw_system_error(printable(path.native()), "create");
}

std::vector<std::string> environment_with(const std::vector<std::string>& settings) {
  std::map<std::string_view, std::string_view> by_name;
  const auto set = [&](std::string_view text) { by_name[text.substr(0, text.find('='))] = text; };
  for (char** inherited = environ; *inherited != nullptr; ++inherited) set(*inherited);
  for (const std::string& setting : settings) set(setting);
  std::vector<std::string> result;
  for (const auto& [name, setting] : by_name) result.emplace_back(setting);
  return result;
}

std::vector<char*> null_terminated(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

/// Starts a program with the given standard streams, in `group` or, if that is 0, in a new one.
/// Returns -1 and sets errno on failure.
pid_t spawn(const Invocation& invocation, const std::array<int, 3>& streams, pid_t group) {
  const std::vector<std::string> environment = environment_with(invocation.environment);
  const std::vector<char*> argv = null_terminated(invocation.arguments);
  const std::vector<char*> envp = null_terminated(environment);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, invocation.directory.c_str());
  for (int fd = 0; fd < std::ssize(streams); ++fd)
    posix_spawn_file_actions_adddup2(&actions, streams[fd], fd);

  sigset_t ignored_here;
  sigemptyset(&ignored_here);
  sigaddset(&ignored_here, SIGPIPE);
  sigaddset(&ignored_here, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &ignored_here);
  posix_spawnattr_setpgroup(&attributes, group);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);

  pid_t pid = 0;
  const int error = posix_spawn(&pid, argv[0], &actions, &attributes, argv.data(), envp.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  return error == 0 ? pid : -1;
}

/// Starts a helper that runs `script` when `input` closes. The script sees `argument` as $0.
pid_t start_helper(std::string_view script, const std::string& argument, int input, int output) {
  const pid_t pid =
      spawn({"/", {"/bin/sh", "-c", concat("trap '' HUP INT TERM; read -r _; ", script), argument}},
            {input, output, STDERR_FILENO}, 0);
  if (pid < 0) throw_system_error("/bin/sh", "start");
  return pid;
}

/// Returns how the child failed, or "" if it succeeded.
std::string wait_for(pid_t pid) {
  int status = 0;
  while (::waitpid(pid, &status, 0) < 0) {
    if (errno != EINTR) return "could not be waited for";
  }
  if (WIFSIGNALED(status)) return concat("was killed by signal ", WTERMSIG(status));
  return status == 0 ? "" : concat("exited with status ", WEXITSTATUS(status));
}

fs::path temporary_directory() {
  llvm::SmallString<128> path;
  llvm::sys::path::system_temp_directory(/*ErasedOnReboot=*/true, path);
  return fs::absolute(path.empty() ? "/tmp" : path.c_str());
}

}  // namespace

Workspace::Workspace() : path_(temporary_directory() / io::temporary_name()) {
  std::signal(SIGCHLD, SIG_DFL);  // An ignored SIGCHLD would discard the exit statuses.
  auto [from_us, to_leader] = open_pipe();
  const auto [from_leader, to_janitor] = open_pipe();
  lifeline_ = std::move(to_leader);
  leader_ = start_helper("kill -9 0", "sh", from_us.get(), to_janitor.get());
  janitor_ = start_helper("command -p rm -rf \"$0\"", path_, from_leader.get(), STDERR_FILENO);
  make_directory(path_);
}

Workspace::~Workspace() {
  lifeline_.close();
  wait_for(leader_);
  wait_for(janitor_);
}

Workspace::Folder::Folder(Workspace& workspace)
    : path_(workspace.path_ / std::to_string(workspace.folders_++)) {
  make_directory(path_);
}

Workspace::Folder::~Folder() {
  std::error_code left_to_the_janitor;
  fs::remove_all(path_, left_to_the_janitor);
}

Outcome Workspace::run(const Invocation& invocation) {
  const Folder folder(*this);
  const fs::path log = folder.path() / "log";
  const io::Descriptor input = open_file("/dev/null", O_RDONLY);
  const io::Descriptor output = open_file(log, O_WRONLY | O_CREAT);
  Invocation confined = invocation;
  confined.environment.push_back("PWD=" + invocation.directory);
  confined.environment.push_back("TMPDIR=" + folder.path().native());

  const pid_t pid = spawn(confined, {input.get(), output.get(), output.get()}, leader_);
  if (pid < 0) {
    const std::string cause = std::generic_category().message(errno);
    return {concat("could not be started in ", printable(invocation.directory), ": ", cause), ""};
  }
  Outcome outcome{wait_for(pid), ""};
  if (const auto text = llvm::MemoryBuffer::getFileAsStream(log.native()))
    outcome.output = (*text)->getBuffer();
  return outcome;
}

}  // namespace profpipe::process

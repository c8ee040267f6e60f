// Runs programs, such as compilers, so that neither they nor their files outlive this process.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <filesystem>
#include <string>
#include <vector>

#include "io/descriptor.h"

namespace profpipe::process {

/// A command that is run as it stands, without a shell.
struct Invocation {
  std::string directory;
  std::vector<std::string> arguments;         // The first is the path of the program.
  std::vector<std::string> environment = {};  // NAME=VALUE, in addition to this process's own.
};

struct Outcome {
  std::string failure;  // Such as "exited with status 1", or empty after a success.
  std::string output;   // Standard output and standard error together.
};

/// A temporary directory and a process group. When this object is destroyed or this process dies,
/// even by SIGKILL, the group is killed and then the directory is removed.
class Workspace {
 public:
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  /// A private directory inside the workspace, which is removed with this object.
  class Folder {
   public:
    explicit Folder(Workspace& workspace);
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder();

    const std::filesystem::path& path() const { return path_; }

   private:
    std::filesystem::path path_;
  };

  const std::filesystem::path& path() const { return path_; }

  /// Runs a command in the group, with no input and with a TMPDIR inside the workspace, and waits
  /// for it. Several threads may call this at once.
  Outcome run(const Invocation& invocation);

 private:
  std::filesystem::path path_;
  std::atomic<size_t> folders_ = 0;
  io::Descriptor lifeline_;
  pid_t leader_ = 0;
  pid_t janitor_ = 0;
};

}  // namespace profpipe::process

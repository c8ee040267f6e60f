// Finds and identifies the clang that a command names, and runs it for bitcode.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "process/workspace.h"
#include "support/error.h"
#include "symbols/replay/front_end_command.h"

namespace profpipe::symbols {

/// One command gave no bitcode. Unlike other errors, this leaves the other commands worth running.
class CommandFailed : public Error {
 public:
  using Error::Error;
};

struct Compiled {
  std::string bitcode;
  /// The source and its headers, as the compiler spelled them. It is empty if they are unknown.
  std::vector<std::string> dependencies;
};

class Compiler {
 public:
  /// Asks the driver of `command` what it is, and throws unless it is clang.
  Compiler(const FrontEndCommand& command, process::Workspace& workspace);

  /// Text that changes with the compiler's files, version, configuration and default search paths.
  const std::string& identity() const { return identity_; }

  /// Throws CommandFailed with the compiler's first error. Several threads may call this at once.
  Compiled compile(const FrontEndCommand& command) const;

 private:
  process::Outcome run(const FrontEndCommand& command,
                       const std::vector<std::string>& arguments) const;

  process::Workspace& workspace_;
  std::string name_;
  std::vector<std::string> driver_;
  std::string identity_;
};

/// Returns the prerequisites of the Make rule that clang's -MD writes.
std::vector<std::string> parse_dependencies(std::string_view rule);

}  // namespace profpipe::symbols

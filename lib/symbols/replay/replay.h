// Replays the commands of compilation databases for their front-end bitcode.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "process/workspace.h"
#include "support/error.h"
#include "symbols/replay/cache.h"
#include "symbols/replay/compiler.h"

namespace profpipe::symbols {

struct ReplayOptions {
  std::string cache;            // The directory that keeps bitcode between runs, if any.
  std::string compiler;         // The clang to run in place of each command's compiler, if any.
  bool keeps_counters = false;  // See front_end_command().
};

struct Compilation {
  /// The source file. If several commands compile it differently, the later ones have a number too.
  std::string name;
  FrontEndCommand command = {};
  const Compiler* compiler = nullptr;  // Null if the command cannot be replayed.
  std::string refusal = {};            // If so, the reason.
};

class Replay {
 public:
  explicit Replay(ReplayOptions options);

  /// Returns a compilation for each distinct command that makes code, and warns of those in other
  /// languages. Throws if a compiler is missing or is not clang. Messages call the database `name`.
  std::vector<Compilation> plan(const std::vector<CompileCommand>& commands,
                                const std::string& name, const Warn& warn);

  /// Returns the bitcode, or throws CommandFailed. Several threads may call this.
  std::string bitcode(const Compilation& compilation);

 private:
  void substitute_compiler(FrontEndCommand& command) const;
  const Compiler& compiler_of(const FrontEndCommand& command);

  ReplayOptions options_;
  process::Workspace workspace_;
  std::optional<BitcodeCache> cache_;
  std::map<FrontEndCommand, Compiler> compilers_;
  std::map<std::string, std::set<FrontEndCommand>> planned_;  // By source file.
};

}  // namespace profpipe::symbols

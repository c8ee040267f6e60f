// Turns a build's command into one that yields front-end bitcode and writes nothing into the build.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "symbols/replay/database.h"

namespace profpipe::symbols {

/// What a command of a database does.
enum class Purpose : uint8_t {
  kCode,           // It compiles C, C++ or Objective-C to code.
  kOtherLanguage,  // It compiles something that has no front-end bitcode, such as assembly.
  kNoCode,         // It links, preprocesses or precompiles a header, for example.
};

struct FrontEndCommand {
  Purpose purpose = Purpose::kCode;  // The other members are set only for kCode.
  std::string directory = {};
  std::vector<std::string> environment = {};  // The NAME=VALUE words before the compiler.
  std::vector<std::string> driver = {};       // The compiler, after any wrapper that it needs.
  std::vector<std::string> arguments = {};    // They name no output.

  auto operator<=>(const FrontEndCommand&) const = default;
};

/// Expands response files, removes compiler caches and the options that write files or read
/// profiles, and adds the options for front-end bitcode with line tables. Throws if the command
/// cannot be replayed. With `keeps_counters`, the front end still instruments if the command says
/// so.
FrontEndCommand front_end_command(const CompileCommand& command, bool keeps_counters = false);

/// The level at which the command optimizes: one of 0, 1, 2, 3, s and z.
char optimization_level(const FrontEndCommand& command);

/// The directories that the command adds to the search for headers, as it spells them.
std::vector<std::string> include_directories(const FrontEndCommand& command);

}  // namespace profpipe::symbols

// Reads a JSON compilation database, the compile_commands.json of CMake, Meson, Ninja and Bear.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/input.h"

namespace profpipe::symbols {

struct CompileCommand {
  std::string directory;  // Absolute.
  std::string file;       // Absolute, and without "." or ".." components.
  std::vector<std::string> arguments;
};

/// Whether the input starts as a database does. Nothing is consumed.
bool is_database(io::Input& input);

/// Returns the commands in the database's order. A relative "directory" starts from `base`.
std::vector<CompileCommand> read_database(io::Input& input, const std::filesystem::path& base);

}  // namespace profpipe::symbols

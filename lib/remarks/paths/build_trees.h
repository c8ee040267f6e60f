// Finds out from a build tree where the compiler ran that wrote a file of remarks.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "support/error.h"

namespace profpipe::remarks {

/// A build tree is a directory with a compile_commands.json or a CMakeCache.txt. The commands are
/// only read, and never run.
class BuildTrees {
 public:
  explicit BuildTrees(Warn warn) : warn_(std::move(warn)) {}

  /// Returns the directory that the database has for the file's command, and otherwise the file's
  /// own, since CMake compiles in one above it. Outside any build tree, the result is empty.
  std::string directory_of(const std::string& remark_file);

 private:
  bool is_in_tree(const std::filesystem::path& directory);
  void read_database(const std::filesystem::path& database);

  Warn warn_;
  std::map<std::filesystem::path, bool> is_in_tree_;
  std::map<std::string, std::string> directories_;  // By output, without its extension.
};

}  // namespace profpipe::remarks

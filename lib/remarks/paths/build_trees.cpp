#include "remarks/paths/build_trees.h"

#include <algorithm>

#include "symbols/replay/database.h"

namespace profpipe::remarks {
namespace {

namespace fs = std::filesystem;

fs::path output_of(const symbols::CompileCommand& command) {
  const auto option = std::ranges::find(command.arguments, "-o");
  return command.arguments.end() - option >= 2 ? fs::path(option[1])
                                               : fs::path(command.file).filename();
}

}  // namespace

void BuildTrees::read_database(const fs::path& database) {
  try {
    io::Input input(database);
    for (const auto& command : symbols::read_database(input, database.parent_path())) {
      std::error_code error;
      fs::path output = fs::weakly_canonical(command.directory / output_of(command), error);
      directories_.emplace(output.replace_extension(), command.directory);
    }
  } catch (const Error& error) {
    warn_(concat(error.what(), "; it is not used to find sources"));
  }
}

bool BuildTrees::is_in_tree(const fs::path& directory) {
  if (const auto known = is_in_tree_.find(directory); known != is_in_tree_.end())
    return known->second;
  std::error_code error;
  const fs::path database = directory / "compile_commands.json";
  const bool has_database = fs::is_regular_file(database, error);
  if (has_database) read_database(database);
  return is_in_tree_[directory] =
             has_database || fs::exists(directory / "CMakeCache.txt", error) ||
             (directory.has_relative_path() && is_in_tree(directory.parent_path()));
}

std::string BuildTrees::directory_of(const std::string& remark_file) {
  std::error_code error;
  const fs::path file = fs::canonical(remark_file, error);
  if (error || !is_in_tree(file.parent_path())) return "";
  // For a.c.o, clang writes a.c.opt.yaml and GCC a.c.c.opt-record.json.gz.
  for (fs::path stem = file; stem.has_extension();) {
    const auto known = directories_.find(stem.replace_extension());
    if (known != directories_.end()) return known->second;
  }
  return file.parent_path();
}

}  // namespace profpipe::remarks

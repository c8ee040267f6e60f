// An option of a filter, and the two things that Boost.ProgramOptions does with a list of them:
// parsing a command line and laying out the help.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace profpipe::cli {

struct Option {
  std::string name;
  std::string letter;      // Its short form, if it has one.
  std::string value_name;  // Empty for a flag.
  std::string help;
  std::function<void(const std::string&)> take;
  std::vector<std::string> aliases = {};

  /// Whether `-NAME=-OPTION` stands for `-OPTION`, as with clang's -mllvm.
  bool is_prefix = false;

  /// Whether each use adds a value. Otherwise the last one replaces the others.
  bool is_repeatable = false;
};

/// An option with its value, or an operand if `option` is null. A flag has the value "true".
struct Argument {
  const Option* option;
  std::string value;
};

/// Replaces each `@FILE` by the words in FILE, as LLVM's tools do. A word stays as it is if FILE
/// does not exist, or if a file has that very name, with the @.
std::vector<std::string> expand_response_files(const std::vector<std::string>& words);

/// Throws UsageError for an unknown option or a missing value.
std::vector<Argument> parse_arguments(const std::vector<std::string>& words,
                                      const std::vector<Option>& options);

/// The "Options" section of --help.
std::string describe_options(const std::vector<Option>& options);

}  // namespace profpipe::cli

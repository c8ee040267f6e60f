// A filter's command line, and the one place where errors become messages and exit statuses.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/option.h"
#include "support/error.h"

namespace profpipe::cli {

using Files = std::vector<std::string>;

struct Usage {
  std::string_view name;
  std::string_view synopsis;  // What follows the name.
  std::string_view purpose;
  std::vector<std::string_view> examples;
};

/// Options are named "long" or "long,s". A long one takes one dash or two, as in LLVM's tools, and
/// is never guessed from a prefix. Each takes effect where it stands. If an option that holds one
/// value is given two, the last wins, with a warning.
class Command {
 public:
  using Take = std::function<void(const std::string&)>;

  explicit Command(Usage usage) : usage_(std::move(usage)) {}

  /// An option with a value. `take` may throw UsageError to say what it expected.
  void option(std::string names, std::string value_name, std::string help, Take take);
  void option(std::string names, std::string value_name, std::string help, std::string& target);

  /// Marks the option that was added last as one whose `take` keeps every value.
  void repeatable() { options_.back().is_repeatable = true; }

  /// An option that may be repeated. An empty value adds nothing.
  void option(std::string names, std::string value_name, std::string help, Files& targets);

  /// An option without a value. LLVM's `--name=true` and `--name=false` work too.
  void flag(std::string names, std::string help, std::function<void(bool)> set);
  void flag(std::string names, std::string help, bool& target);

  template <typename Value>
  void choice(std::string names, std::string help, Value& target,
              std::vector<std::pair<std::string, std::type_identity_t<Value>>> choices) {
    std::string listed;
    for (const auto& [word, value] : choices) listed += (listed.empty() ? "" : "|") + word;
    option(std::move(names), listed, std::move(help),
           [&target, listed, choices = std::move(choices)](const std::string& given) {
             for (const auto& [word, value] : choices) {
               if (word != given) continue;
               target = value;
               return;
             }
             throw UsageError("expected ", listed, ", found ", excerpt(given));
           });
  }

  /// Adds another long name for the option that was added last.
  void alias(std::string name) { options_.back().aliases.push_back(std::move(name)); }

  /// A flag that does nothing. `-NAME=-OPTION` is the same as `-OPTION`.
  void prefix(std::string name, std::string help);

  /// Calls `add`, and returns the range of the options that it added.
  using Group = std::pair<size_t, size_t>;
  Group group(const std::function<void()>& add);

  /// Throws UsageError if one of the group was given: "--NAME does not apply `where`".
  void refuse(Group group, std::string_view where) const;

  /// -o FILE, which every filter has.
  void output(std::string& path);

  /// -j N. Sets `count` to the default at once.
  void threads(unsigned& count);

  /// Parses the command line, calls `body` with the operands, and returns the exit status.
  int run(int argc, const char* const* argv, const std::function<void(const Files&)>& body);

  /// Prints "NAME: warning: ..." on standard error.
  Warn warn() const;

  /// Prints "NAME: ..." on standard error.
  void say(std::string_view message) const;

 private:
  Files parse(const std::vector<std::string>& words);
  std::string help() const;

  Usage usage_;
  std::vector<Option> options_;
  std::map<const Option*, std::string> given_;  // With the last value of each.
};

/// The files, or standard input if there are none.
Files or_standard_input(Files files);

/// Parses an option's value, or throws UsageError.
uint64_t whole_number(const std::string& text, uint64_t least, uint64_t most = UINT64_MAX);
double percentage(const std::string& text);

}  // namespace profpipe::cli

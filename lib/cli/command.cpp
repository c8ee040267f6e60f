#include "cli/command.h"

#include <fcntl.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/ErrorHandling.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <new>

#include "cli/progress.h"
#include "io/output.h"
#include "support/parallel.h"
#include "support/text.h"

namespace profpipe::cli {
namespace {

constexpr unsigned kMaxThreads = 1024;

bool truth(const std::string& text) {
  const llvm::StringRef word = text;
  if (word.equals_insensitive("true") || word == "1" || word.empty()) return true;
  if (word.equals_insensitive("false") || word == "0") return false;
  throw UsageError("expected true or false, found ", excerpt(text));
}

/// If a standard descriptor is closed, the next file that is opened takes its number, and messages
/// could land in an output. So each is held open the wrong way round, and using it still fails.
void occupy_closed_descriptors() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(descriptor, F_GETFD) < 0)
      ::open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

void print(const std::string& text) {
  io::write_output("-", [&] { return text; });
}

}  // namespace

void Command::option(std::string names, std::string value_name, std::string help, Take take) {
  const size_t comma = std::min(names.find(','), names.size());
  std::string letter = names.substr(std::min(comma + 1, names.size()));
  names.resize(comma);
  options_.push_back({std::move(names), std::move(letter), std::move(value_name), std::move(help),
                      std::move(take)});
}

void Command::option(std::string names, std::string value_name, std::string help,
                     std::string& target) {
  option(std::move(names), std::move(value_name), std::move(help),
         [&target](const std::string& value) { target = value; });
}

void Command::option(std::string names, std::string value_name, std::string help, Files& targets) {
  option(std::move(names), std::move(value_name), std::move(help) + " May be repeated.",
         [&targets](const std::string& value) {
           if (!value.empty()) targets.push_back(value);
         });
  repeatable();
}

void Command::flag(std::string names, std::string help, std::function<void(bool)> set) {
  option(std::move(names), "", std::move(help),
         [set = std::move(set)](const std::string& value) { set(truth(value)); });
}

void Command::flag(std::string names, std::string help, bool& target) {
  flag(std::move(names), std::move(help), [&target](bool on) { target = on; });
}

void Command::prefix(std::string name, std::string help) {
  flag(std::move(name), std::move(help), [](bool) {});
  options_.back().is_prefix = true;
}

Command::Group Command::group(const std::function<void()>& add) {
  const size_t first = options_.size();
  add();
  return {first, options_.size()};
}

void Command::refuse(Group group, std::string_view where) const {
  for (size_t i = group.first; i < group.second; ++i) {
    if (given_.contains(&options_[i]))
      throw UsageError("--", options_[i].name, " does not apply ", where);
  }
}

void Command::output(std::string& path) {
  path = "-";
  option("output,o", "FILE",
         "Write to FILE, which changes only on success; compress if it ends in .zst.",
         [&path](const std::string& value) {
           if (value.empty()) throw UsageError("expected a file");
           path = value;
         });
}

void Command::threads(unsigned& count) {
  count = available_threads();
  option("num-threads,j", "N",
         "Use N threads (default, or 0: one per core). The output is the same.",
         [&count](const std::string& value) {
           count = static_cast<unsigned>(whole_number(value, 0, kMaxThreads));
           if (count == 0) count = available_threads();
         });
}

Files Command::parse(const std::vector<std::string>& words) {
  Files files;
  for (const auto& [option, value] : parse_arguments(expand_response_files(words), options_)) {
    if (option == nullptr) {
      files.push_back(value);
      continue;
    }
    try {
      option->take(value);
    } catch (const UsageError& error) {
      throw UsageError("--", option->name, ": ", error.what());
    }
    const std::string earlier = std::exchange(given_[option], value);
    if (!earlier.empty() && earlier != value && !option->is_repeatable &&
        !option->value_name.empty())
      warn()(concat("--", option->name, " takes one value, so ", excerpt(value), " replaces ",
                    excerpt(earlier)));
  }
  return files;
}

std::string Command::help() const {
  std::string help = concat("Usage: ", usage_.name, " ", usage_.synopsis, "\n\n", usage_.purpose,
                            "\n\nOptions:\n", describe_options(options_));
  help += "\nExamples:\n";
  for (const std::string_view example : usage_.examples) help += concat("  ", example, "\n");
  return help + concat("\nSee profpipe-", usage_.name, "(1).\n");
}

int Command::run(int argc, const char* const* argv, const std::function<void(const Files&)>& body) {
  occupy_closed_descriptors();

  // Both signals become write errors, so that we can clean up after them.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  // LLVM's containers would otherwise abort when memory runs out.
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { throw std::bad_alloc(); });

  bool wants_help = false;
  bool wants_version = false;
  flag("help,h", "Print this text.", wants_help);
  flag("version", "Print the version.", wants_version);
  try {
    const Files files = parse({argv + 1, argv + argc});
    if (wants_help) {
      print(help());
    } else if (wants_version) {
      print(concat(usage_.name, " (profpipe) ", PROFPIPE_VERSION, "\n"));
    } else {
      body(files);
    }
    return 0;
  } catch (const ClosedPipe&) {
    return 0;
  } catch (const UsageError& error) {
    say(concat(error.what(), "\nTry '", usage_.name, " --help'."));
    return 2;
  } catch (const CheckFailed& error) {
    say(error.what());
    return 3;
  } catch (const std::bad_alloc&) {
    say("out of memory");
  } catch (const std::exception& error) {
    say(error.what());
  }
  return 1;
}

Warn Command::warn() const {
  return [this](const std::string& message) { say("warning: " + message); };
}

void Command::say(std::string_view message) const {
  Progress::erase();
  std::fputs(concat(usage_.name, ": ", message, "\n").c_str(), stderr);
}

Files or_standard_input(Files files) {
  if (files.empty()) files.emplace_back("-");
  return files;
}

uint64_t whole_number(const std::string& text, uint64_t least, uint64_t most) {
  std::optional<uint64_t> number = parse_number(text);
  if (uint64_t hex = 0; text.starts_with("0x") && !llvm::StringRef(text).getAsInteger(0, hex))
    number = hex;  // As LLVM's tools take it.
  if (number && *number >= least && *number <= most) return *number;
  throw UsageError("expected a whole number from ", least,
                   most == UINT64_MAX ? "" : concat(" to ", most), ", found ", excerpt(text));
}

double percentage(const std::string& text) {
  const auto number = parse_number<double>(
      std::string_view(text).substr(0, text.size() - (text.ends_with('%') ? 1 : 0)));
  if (number && *number >= 0 && *number <= 100) return *number;
  throw UsageError("expected a percentage from 0 to 100, found ", excerpt(text));
}

}  // namespace profpipe::cli

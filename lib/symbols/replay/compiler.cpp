#include "symbols/replay/compiler.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

#include <fstream>

#include "io/input.h"
#include "support/error.h"
#include "support/text.h"

namespace profpipe::symbols {
namespace {

namespace fs = std::filesystem;

std::string find_program(const std::string& name, const FrontEndCommand& command) {
  if (name.find('/') != std::string::npos) return fs::path(command.directory) / name;
  llvm::SmallVector<llvm::StringRef> path;  // If it stays empty, this process's PATH is used.
  for (llvm::StringRef setting : command.environment) {
    if (setting.consume_front("PATH=")) setting.split(path, ':');
  }
  const llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(name, path);
  if (!found) throw Error("the compiler ", excerpt(name), " is not on the PATH");
  return fs::absolute(*found);
}

/// The size and modification time of a file, or placeholders if there is no such file.
std::string stamp_of(const fs::path& path) {
  std::error_code missing;
  return concat(fs::file_size(path, missing), " ",
                fs::last_write_time(path, missing).time_since_epoch().count(), "\n");
}

/// Describes a failure, with the first error that was printed, or else with the first line.
std::string failure_of(const process::Outcome& outcome) {
  llvm::StringRef cause = llvm::StringRef(outcome.output).trim().split('\n').first;
  for (const llvm::StringRef line : llvm::split(outcome.output, '\n')) {
    if (!line.contains("error: ")) continue;
    cause = line;
    break;
  }
  constexpr size_t kMaxLength = 1000;
  return concat(outcome.failure, cause.empty() ? "" : ": ",
                printable(cause.take_front(kMaxLength)));
}

void write_response_file(const fs::path& path, const std::vector<std::string>& arguments) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const std::string& argument : arguments) {
    llvm::sys::printArg(out, argument, /*Quote=*/true);
    out << '\n';
  }
  if (!(std::ofstream(path) << text << std::flush))
    throw_system_error(printable(path.native()), "write");
}

}  // namespace

Compiler::Compiler(const FrontEndCommand& command, process::Workspace& workspace)
    : workspace_(workspace), name_(printable(command.driver.back())), driver_(command.driver) {
  driver_.front() = find_program(driver_.front(), command);
  // With -###, the driver prints its version and the full command of the real compiler. That shows
  // through wrappers, and includes what comes from configuration files and the environment.
  const process::Outcome outcome = run(command, {"-###", "-fsyntax-only", "-xc++", "/dev/null"});
  if (!outcome.failure.empty()) throw Error(name_, " ", failure_of(outcome));
  const size_t front_end = outcome.output.find("\" \"-cc1\"");
  if (front_end == std::string::npos) {
    throw Error(name_, " is not clang, so it cannot make bitcode; give the linked binary, or name ",
                "a clang with --compiler");
  }
  identity_ = outcome.output;
  identity_ +=
      stamp_of(llvm::StringRef(outcome.output).take_front(front_end).rsplit('"').second.str());
  for (const std::string& word : driver_) identity_ += stamp_of(fs::path(command.directory) / word);
}

Compiled Compiler::compile(const FrontEndCommand& command) const {
  // Whatever else clang names after its output also lands in this folder.
  const process::Workspace::Folder folder(workspace_);
  const fs::path bitcode = folder.path() / "module.bc";
  const fs::path rule = folder.path() / "module.d";
  std::vector<std::string> arguments = {"-o", bitcode, "-MD", "-MF", rule, "-MT", "module"};
  if (llvm::is_contained(command.arguments, "-fmodules"))
    arguments.push_back("-fmodules-cache-path=" + (workspace_.path() / "modules").native());
  llvm::append_range(arguments, command.arguments);

  const std::vector<llvm::StringRef> words(arguments.begin(), arguments.end());
  if (!llvm::sys::commandLineFitsWithinSystemLimits(driver_.front(), words)) {
    write_response_file(folder.path() / "arguments", arguments);
    arguments = {"@" + (folder.path() / "arguments").native()};
  }
  const process::Outcome outcome = run(command, arguments);
  if (!outcome.failure.empty()) throw CommandFailed(name_, " ", failure_of(outcome));
  if (!fs::exists(bitcode)) throw CommandFailed(name_, " wrote no bitcode");
  Compiled compiled{std::string(io::Input(bitcode).read_all()), {}};
  if (fs::exists(rule)) compiled.dependencies = parse_dependencies(io::Input(rule).read_all());
  return compiled;
}

process::Outcome Compiler::run(const FrontEndCommand& command,
                               const std::vector<std::string>& arguments) const {
  process::Invocation invocation{command.directory, driver_, command.environment};
  llvm::append_range(invocation.arguments, arguments);
  invocation.environment.emplace_back("CCACHE_DISABLE=1");  // A link called clang may be ccache.
  return workspace_.run(invocation);
}

std::vector<std::string> parse_dependencies(std::string_view rule) {
  std::vector<std::string> paths(1);
  const size_t colon = rule.find(':');
  rule.remove_prefix(colon == std::string_view::npos ? rule.size() : colon + 1);
  while (!rule.empty() && rule.front() != '\n') {
    if (consume(rule, " ") || consume(rule, "\\\n")) {
      paths.emplace_back();
      continue;
    }
    if (rule.starts_with("\\ ") || rule.starts_with("\\#") || rule.starts_with("$$"))
      rule.remove_prefix(1);
    paths.back() += rule.front();
    rule.remove_prefix(1);
  }
  std::erase(paths, "");
  return paths;
}

}  // namespace profpipe::symbols

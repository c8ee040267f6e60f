#include "symbols/replay/replay.h"

#include <llvm/Support/Path.h>

namespace profpipe::symbols {

Replay::Replay(ReplayOptions options) : options_(std::move(options)) {
  if (options_.compiler.find('/') != std::string::npos)
    options_.compiler = std::filesystem::absolute(options_.compiler);
  if (!options_.cache.empty()) cache_.emplace(options_.cache);
}

std::vector<Compilation> Replay::plan(const std::vector<CompileCommand>& commands,
                                      const std::string& name, const Warn& warn) {
  std::vector<Compilation> compilations;
  std::vector<std::string> skipped;
  for (const CompileCommand& entry : commands) {
    Compilation compilation{printable(entry.file)};
    FrontEndCommand& command = compilation.command;
    try {
      command = front_end_command(entry, options_.keeps_counters);
    } catch (const Error& error) {
      compilation.refusal = error.what();
      compilations.push_back(std::move(compilation));
      continue;
    }
    if (command.purpose == Purpose::kOtherLanguage) skipped.push_back(compilation.name);
    if (command.purpose != Purpose::kCode) continue;
    substitute_compiler(command);
    std::set<FrontEndCommand>& variants = planned_[entry.file];
    if (!variants.insert(command).second) continue;
    if (variants.size() > 1) compilation.name += concat(" (", variants.size(), ")");
    try {
      compilation.compiler = &compiler_of(command);
    } catch (const Error& error) {
      throw Error(name, ": cannot compile ", compilation.name, ": ", error.what());
    }
    compilations.push_back(std::move(compilation));
  }
  if (!skipped.empty()) {
    warn(concat(name, ": skipped ", counted(skipped.size(), "command"),
                " for other languages than C, C++ and Objective-C, starting with ", skipped[0]));
  }
  return compilations;
}

std::string Replay::bitcode(const Compilation& compilation) {
  if (compilation.compiler == nullptr) throw CommandFailed(compilation.refusal);
  const Compiler& compiler = *compilation.compiler;
  if (cache_) {
    if (std::optional<std::string> known = cache_->find(compilation.command, compiler))
      return std::move(*known);
  }
  Compiled compiled = compiler.compile(compilation.command);
  if (cache_) cache_->store(compilation.command, compiler, compiled);
  return std::move(compiled.bitcode);
}

void Replay::substitute_compiler(FrontEndCommand& command) const {
  if (options_.compiler.empty()) return;
  // The driver's name decides whether a .c file is C or C++.
  const bool is_cxx = llvm::sys::path::filename(command.driver.back()).contains("++");
  command.arguments.emplace(command.arguments.begin(),
                            is_cxx ? "--driver-mode=g++" : "--driver-mode=gcc");
  command.driver = {options_.compiler};
}

const Compiler& Replay::compiler_of(const FrontEndCommand& command) {
  // A relative path can name another program in each directory. Any other compiler is asked in a
  // fixed one, because the answer includes the directory and is part of the cache's keys.
  const std::filesystem::path program = command.driver.front();
  const bool depends_on_directory =
      command.driver.size() > 1 || (program.is_relative() && program.has_parent_path());
  const FrontEndCommand key{.directory = depends_on_directory ? command.directory : "/",
                            .environment = command.environment,
                            .driver = command.driver};
  return compilers_.try_emplace(key, key, workspace_).first->second;
}

}  // namespace profpipe::symbols

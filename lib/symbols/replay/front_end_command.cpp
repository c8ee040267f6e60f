#include "symbols/replay/front_end_command.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <array>
#include <span>

#include "support/error.h"
#include "support/text.h"

namespace profpipe::symbols {
namespace {

namespace fs = std::filesystem;
using Words = std::span<const std::string>;

template <typename... Texts>
constexpr auto list(Texts... texts) {
  return std::array{std::string_view(texts)...};
}

/// Programs that only pass a command on. A cache would keep the bitcode, and distcc would fail.
constexpr auto kLaunchers =
    list("ccache", "sccache", "buildcache", "distcc", "icecc", "gomacc", "env", "time", "nice");
constexpr auto kShellOperators = list("&&", "||", ";", "|", "<", ">", ">>", "2>", "2>&1");

constexpr auto kSourceExtensions =
    list(".c", ".i", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".CC", ".CPP", ".CXX", ".ii",
         ".cppm", ".ccm", ".cxxm", ".c++m", ".m", ".mi", ".mm", ".mii", ".M", ".ll", ".bc");
constexpr auto kNoCodeExtensions = list("", ".h", ".hh", ".hpp", ".hxx", ".h++", ".H", ".inc",
                                        ".inl", ".ipp", ".o", ".obj", ".a", ".so", ".pcm");
constexpr auto kSourceLanguages = list("c", "c++", "c++-module", "objective-c", "objective-c++",
                                       "cpp-output", "c++-cpp-output", "ir");
/// Bear records the -cc1 process as well as the driver that started it.
constexpr auto kNoCodeOptions =
    list("-E", "-M", "-MM", "-fsyntax-only", "--precompile", "--analyze", "-emit-pch", "-cc1");

/// Options that name an output in the next word.
constexpr auto kOutputOptions =
    list("-o", "--output", "-MF", "-MT", "-MQ", "-MJ", "-dependency-file", "-dependency-dot",
         "--serialize-diagnostics", "-serialize-diagnostics", "-serialize-diagnostic-file",
         "-dumpdir", "-gen-cdb-fragment-path", "-index-store-path", "-module-dependency-dir",
         "-header-include-file", "-opt-record-file", "-split-dwarf-file", "-split-dwarf-output");
constexpr auto kIncludeOptions = list("-I", "-iquote", "-isystem", "-idirafter");
/// The other options whose next word could be mistaken for an option or for a source file.
constexpr auto kOptionsWithValue =
    list("-x", "-D", "-U", "-include", "--include", "-imacros", "-include-pch", "-main-file-name",
         "-mllvm", "-Xlinker", "-Xassembler", "-Xanalyzer");

constexpr auto kDroppedOptions = list("-c", "-S", "-emit-llvm", "-MD", "-MMD", "-MP", "-MG", "-MV");
constexpr auto kDroppedPrefixes = list(
    // These write files.
    "--output=", "-MF", "-MT", "-MQ", "-MJ", "--write-dependencies", "--write-user-dependencies",
    "-save-temps", "--save-temps", "-save-stats", "--save-stats", "-stats-file=", "-ftime-trace",
    "-fproc-stat-report", "-fstack-usage", "-fsave-optimization-record", "-foptimization-record-",
    "-gsplit-dwarf", "-fmodule-output",
    "-fmodules-cache-path=", "-fthin-link-bitcode=", "-fcrash-diagnostics", "-fcodegen-data-",
    // These read a profile, which may be the one that has yet to be repaired.
    "-fprofile-sample-use", "-fauto-profile", "-fprofile-use", "-fprofile-instr-use",
    "-fprofile-remapping-file", "-fmemory-profile-use",
    // These instrument the code, or wrap the bitcode.
    "-fpseudo-probe-for-profiling", "--coverage", "-coverage", "-ftest-coverage", "-fprofile-arcs",
    "-fprofile-generate", "-fprofile-instr-generate", "-fcs-profile-generate", "-fcoverage-mapping",
    "-fcoverage-mcdc", "-fembed-bitcode", "-ffat-lto-objects");

/// Line tables give the same symbols as full debug information, and are quicker to make and to
/// read.
constexpr auto kAddedOptions =
    list("-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-gline-tables-only",
         "-fdebug-info-for-profiling", "-w", "-Qunused-arguments", "-fno-color-diagnostics",
         "-fno-crash-diagnostics");

/// An option with its value, or an input file.
struct Argument {
  Words words;
  std::string_view name;  // Without the -Xclang that may precede it.
  std::string_view value = {};
};

std::vector<Argument> parse_arguments(Words words) {
  std::vector<Argument> arguments;
  while (!words.empty()) {
    size_t used = 0;
    const auto next = [&]() -> std::string_view {
      if (used + 1 < words.size() && (words[used] == "-Xclang" || words[used] == "-Xpreprocessor"))
        ++used;
      return used < words.size() ? std::string_view(words[used++]) : "";
    };
    const std::string_view name = next();
    const bool has_value = llvm::is_contained(kOutputOptions, name) ||
                           llvm::is_contained(kIncludeOptions, name) ||
                           llvm::is_contained(kOptionsWithValue, name);
    const std::string_view value = has_value ? next() : "";
    arguments.push_back({words.first(used), name, value});
    words = words.subspan(used);
  }
  return arguments;
}

std::vector<std::string> expanded_arguments(const CompileCommand& command) {
  llvm::SmallVector<const char*> words;
  for (const std::string& argument : command.arguments) words.push_back(argument.c_str());
  llvm::BumpPtrAllocator memory;
  llvm::cl::ExpansionContext expansion(memory, llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error error = expansion.setCurrentDir(command.directory).expandResponseFiles(words))
    throw Error(printable(llvm::toString(std::move(error))));
  return {words.begin(), words.end()};
}

bool is_source(std::string_view path) {
  return llvm::is_contained(kSourceExtensions, std::string_view(llvm::sys::path::extension(path)));
}

Purpose purpose_of(const std::vector<Argument>& arguments, const std::string& file) {
  std::string_view language = "none";
  std::string_view language_of_file = language;
  for (const Argument& argument : arguments) {
    if (llvm::is_contained(kNoCodeOptions, argument.name)) return Purpose::kNoCode;
    if (argument.name.starts_with("-x"))
      language = argument.name == "-x" ? argument.value : argument.name.substr(2);
    if (llvm::sys::path::filename(argument.name) == llvm::sys::path::filename(file))
      language_of_file = language;
  }
  if (language_of_file.ends_with("-header")) return Purpose::kNoCode;
  if (llvm::is_contained(kNoCodeExtensions, std::string_view(llvm::sys::path::extension(file))) &&
      language_of_file == "none")
    return Purpose::kNoCode;
  const bool is_known = language_of_file == "none"
                            ? is_source(file)
                            : llvm::is_contained(kSourceLanguages, language_of_file);
  return is_known ? Purpose::kCode : Purpose::kOtherLanguage;
}

/// Moves the words before the compiler's arguments into `into`, and returns the arguments.
Words take_driver(Words words, FrontEndCommand& into) {
  static const llvm::Regex assignment("^[A-Za-z_][A-Za-z0-9_]*=");
  static const llvm::Regex compiler("(^|[-/])(clang(\\+\\+|-cl)?|g?cc|[cg]\\+\\+)(-[0-9.]+)?$");
  for (; !words.empty(); words = words.subspan(1)) {
    const std::string_view program = llvm::sys::path::filename(words.front());
    if (assignment.match(words.front())) {
      into.environment.push_back(words.front());
    } else if (!llvm::is_contained(kLaunchers, program)) {
      break;
    }
  }
  if (words.empty() || words.front().starts_with('-'))
    throw Error("expected the name of a compiler at the start of its command");
  // Any other wrapper, as in "xcrun clang" or "zig cc", may be needed to find the compiler.
  const Words leading(words.begin(), std::ranges::find_if(words, [](const std::string& word) {
                        return word.starts_with('-');
                      }));
  const auto found =
      std::ranges::find_if(leading, [](const std::string& word) { return compiler.match(word); });
  const size_t length = found == leading.end() ? 1 : found - leading.begin() + 1;
  into.driver.assign(words.begin(), words.begin() + length);
  return words.subspan(length);
}

bool is_dropped(std::string_view name) {
  const bool is_joined_output =
      name.starts_with("-o") && !name.starts_with("-objc") && !name.starts_with("-object-file");
  return is_joined_output || llvm::is_contained(kOutputOptions, name) ||
         llvm::is_contained(kDroppedOptions, name) ||
         llvm::any_of(kDroppedPrefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

/// CMake includes a precompiled header's source too, which serves even before anything is built.
bool is_redundant_pch(const Argument& argument, const std::vector<Argument>& all) {
  return argument.name == "-include-pch" && llvm::any_of(all, [&](const Argument& other) {
           return other.name == "-include" &&
                  llvm::sys::path::filename(other.value) == llvm::sys::path::stem(argument.value);
         });
}

/// A command that compiles several files has an entry for each of them.
bool is_other_source(const Argument& argument, const CompileCommand& command) {
  if (argument.name.starts_with('-') || !is_source(argument.name)) return false;
  const fs::path path = fs::path(command.directory) / argument.name;
  std::error_code missing;
  return path.lexically_normal() != command.file && !fs::equivalent(path, command.file, missing) &&
         !missing;
}

bool has_probes(const std::vector<Argument>& arguments) {
  for (const Argument& argument : llvm::reverse(arguments)) {
    if (argument.name == "-fpseudo-probe-for-profiling") return true;
    if (argument.name == "-fno-pseudo-probe-for-profiling") return false;
  }
  return false;
}

/// Returns "-Wp,A,B" without the options that write dependencies, as Linux's build passes them.
std::string without_dependency_options(llvm::StringRef option) {
  llvm::SmallVector<llvm::StringRef> parts;
  option.split(parts, ',');
  std::string kept = "-Wp";
  for (size_t i = 1; i < parts.size(); ++i) {
    if (llvm::is_contained({"-MD", "-MMD", "-MF", "-MT", "-MQ"}, parts[i])) {
      ++i;
    } else if (!is_dropped(parts[i])) {
      kept += "," + parts[i].str();
    }
  }
  return kept;
}

}  // namespace

FrontEndCommand front_end_command(const CompileCommand& command, bool keeps_counters) {
  const std::vector<std::string> words = expanded_arguments(command);
  const Purpose purpose = purpose_of(parse_arguments(words), command.file);
  if (purpose != Purpose::kCode) return {purpose};
  if (const auto found = std::ranges::find_first_of(words, kShellOperators); found != words.end())
    throw Error("expected a single command, found the shell's ", excerpt(*found));

  FrontEndCommand result{.directory = command.directory};
  const std::vector<Argument> arguments = parse_arguments(take_driver(words, result));
  if (llvm::sys::path::filename(result.driver.back()).starts_with("clang-cl") ||
      llvm::is_contained(words, "--driver-mode=cl"))
    throw Error("the options of clang-cl are not supported");

  // Older clangs refuse probes together with -fdebug-info-for-profiling, so that option is dropped.
  // It also renames static functions, unless the command says otherwise, and that must be kept.
  if (has_probes(arguments)) result.arguments.emplace_back("-funique-internal-linkage-names");

  if (keeps_counters && llvm::any_of(arguments, [](const Argument& argument) {
        return argument.name.starts_with("-fprofile-instr-generate");
      }))
    result.arguments.emplace_back("-fprofile-instr-generate");

  std::vector<std::string> inputs;  // The words from "--" on, after which no option may come.
  for (const Argument& argument : arguments) {
    if (is_dropped(argument.name) || is_redundant_pch(argument, arguments) ||
        is_other_source(argument, command))
      continue;
    std::vector<std::string>& kept =
        argument.name == "--" || !inputs.empty() ? inputs : result.arguments;
    if (!argument.name.starts_with("-Wp,")) {
      kept.insert(kept.end(), argument.words.begin(), argument.words.end());
    } else if (std::string rest = without_dependency_options(argument.name); rest != "-Wp") {
      kept.push_back(std::move(rest));
    }
  }
  result.arguments.insert(result.arguments.end(), kAddedOptions.begin(), kAddedOptions.end());
  llvm::append_range(result.arguments, inputs);
  return result;
}

char optimization_level(const FrontEndCommand& command) {
  char level = '0';
  for (const Argument& argument : parse_arguments(command.arguments)) {
    std::string_view text = argument.name;
    if (!consume(text, "-O")) continue;
    if (text.empty() || text == "g") level = '1';
    if (text == "fast" || text == "4") level = '3';
    if (text.size() == 1 && llvm::StringRef("0123sz").contains(text[0])) level = text[0];
  }
  return level;
}

std::vector<std::string> include_directories(const FrontEndCommand& command) {
  std::vector<std::string> directories;
  for (const Argument& argument : parse_arguments(command.arguments)) {
    for (const std::string_view option : kIncludeOptions) {
      if (std::string_view joined = argument.name; consume(joined, option))
        directories.emplace_back(joined.empty() ? argument.value : joined);
    }
  }
  return directories;
}

}  // namespace profpipe::symbols

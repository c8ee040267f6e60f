#include "cli/option.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>

#include <algorithm>

#include "io/file_id.h"
#include "support/error.h"
#include "support/text.h"

namespace profpipe::cli {
namespace {

namespace po = boost::program_options;

constexpr size_t kHelpColumn = 30;
constexpr unsigned kHelpWidth = 100;

/// Boost finds the options, by any of their names and with one dash or two, and takes their values.
/// This class adds the spellings of LLVM's tools that Boost has no style for.
class Parser {
 public:
  explicit Parser(const std::vector<Option>& options) : options_(options) {
    for (const Option& option : options) {
      std::string names = option.name;
      for (const std::string& alias : option.aliases) names += "," + alias;
      if (!option.letter.empty()) names += "," + option.letter;
      description_.add_options()(names.c_str(), po::value<std::string>());
    }
  }

  std::vector<Argument> parse(const std::vector<std::string>& words) const {
    namespace style = po::command_line_style;
    // Guessing is off, since a new option would otherwise break a shortened old one.
    constexpr int kStyle = (style::unix_style | style::allow_long_disguise) &
                           ~(style::allow_guessing | style::allow_sticky);
    const po::parsed_options parsed =
        po::command_line_parser(words)
            .options(description_)
            .style(kStyle)
            .extra_style_parser([this](std::vector<std::string>& rest) {
              std::vector<po::option> found = parse_llvm_spelling(rest.front());
              if (!found.empty()) rest.erase(rest.begin());
              return found;
            })
            .run();
    std::vector<Argument> arguments;
    for (const po::option& word : parsed.options)
      arguments.push_back({find(word.string_key), word.value.front()});
    return arguments;
  }

 private:
  const Option* find(const std::string& name) const {
    if (name.empty()) return nullptr;
    const po::option_description* found =
        description_.find_nothrow(name.size() == 1 ? "-" + name : name, /*approx=*/false);
    if (found == nullptr) return nullptr;
    return &*std::ranges::find(options_, found->long_name(), &Option::name);
  }

  /// A value may be attached to a letter, as in "-j4" and "-oout". But "-outptu" must not write to
  /// the file "utptu", so a word that begins as a long option does is taken for a mistyped one.
  bool has_attached_value(const std::string& name) const {
    if (find(name.substr(0, 1)) == nullptr) return false;
    if (name.find_first_not_of("abcdefghijklmnopqrstuvwxyz-") != std::string::npos) return true;
    return std::ranges::none_of(
        options_, [&](const Option& option) { return option.name.starts_with(name.substr(0, 2)); });
  }

  /// Parses a flag, whose value is optional, and any option with "=". Boost would let a flag
  /// swallow the next operand, and would read "-o=x" as the file "=x". The rest is left to Boost.
  std::vector<po::option> parse_llvm_spelling(std::string_view word) const {
    const std::string_view spelling = word.substr(0, word.find('='));
    const size_t dashes = spelling.starts_with("--") ? 2 : 1;
    if (!spelling.starts_with('-') || spelling.size() == dashes) return {};
    const std::string name(spelling.substr(dashes));
    if (is_digit(name.front())) return {};  // Boost also asks about values, such as -1.
    const Option* option = find(name);
    if (option == nullptr) {
      if (dashes == 1 && has_attached_value(name)) return {};
      throw UsageError("unknown option ", excerpt(spelling));
    }
    if (spelling == word) {
      if (option->value_name.empty()) return {po::option(option->name, {"true"})};
      return {po::option(option->name, {})};  // Boost takes the next word as its value.
    }
    const std::string_view value = word.substr(spelling.size() + 1);
    if (option->is_prefix && value.starts_with('-')) return parse_llvm_spelling(value);
    return {po::option(option->name, {std::string(value)})};
  }

  const std::vector<Option>& options_;
  po::options_description description_;
};

/// `text` as Boost wraps it into the second column of the help, less the first line's indentation.
std::string wrapped(const std::string& text) {
  po::options_description row(kHelpWidth + 1);
  row.add_options()("x", text.c_str());
  std::ostringstream printed;
  row.print(printed, kHelpColumn);
  std::istringstream lines(printed.str().substr(kHelpColumn));
  std::string result;
  for (std::string line; std::getline(lines, line);) result += concat(trim_end(line), "\n");
  return result;
}

}  // namespace

std::vector<std::string> expand_response_files(const std::vector<std::string>& words) {
  std::vector<std::string> expanded;
  for (const std::string& word : words) {
    llvm::BumpPtrAllocator storage;
    llvm::SmallVector<const char*> contents = {word.c_str()};
    if (word.starts_with('@') && !io::file_id(word.c_str())) {
      llvm::cl::ExpansionContext context(storage, llvm::cl::TokenizeGNUCommandLine);
      if (llvm::Error error = context.expandResponseFiles(contents))
        throw Error(printable(word), ": ", printable(llvm::toString(std::move(error))));
    }
    expanded.insert(expanded.end(), contents.begin(), contents.end());
  }
  return expanded;
}

std::vector<Argument> parse_arguments(const std::vector<std::string>& words,
                                      const std::vector<Option>& options) {
  try {
    return Parser(options).parse(words);
  } catch (const po::error& error) {
    throw UsageError(printable(error.what()));
  }
}

std::string describe_options(const std::vector<Option>& options) {
  std::string help;
  for (const Option& option : options) {
    // The first column is in GNU's style, which the completion script reads, and not in Boost's.
    std::string head = concat(option.letter.empty() ? "      " : "  -" + option.letter + ", ", "--",
                              option.name, option.value_name.empty() ? "" : " ", option.value_name);
    if (head.size() + 2 > kHelpColumn) help += std::exchange(head, "") + "\n";
    head.resize(kHelpColumn, ' ');
    std::string text = option.help;
    for (const std::string& alias : option.aliases) text += concat(" Also -", alias, ".");
    help += head + wrapped(text);
  }
  return help;
}

}  // namespace profpipe::cli

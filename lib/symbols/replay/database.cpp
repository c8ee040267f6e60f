#include "symbols/replay/database.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include <utility>

#include "io/format.h"
#include "support/error.h"
#include "support/text.h"

namespace profpipe::symbols {
namespace {

namespace fs = std::filesystem;
namespace json = llvm::json;

/// LLVM's parser recurses without a limit. A database needs three levels.
void check_depth(std::string_view text, const std::string& name) {
  constexpr int kMaxDepth = 64;
  int depth = 0;
  size_t line = 1;
  bool is_in_string = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\n') ++line;
    if (c == '\\') ++i;
    if (c == '"') is_in_string = !is_in_string;
    if (is_in_string) continue;
    if (c == ']' || c == '}') --depth;
    if ((c == '[' || c == '{') && ++depth > kMaxDepth)
      throw Error(name, ":", line, ": expected compile commands, found JSON nested more than ",
                  kMaxDepth, " levels deep");
  }
}

json::Value parse(io::Input& input) {
  std::string_view bytes = input.read_all();
  consume(bytes, kByteOrderMark);
  std::string text(trim_end(bytes));
  // The fragments that clang's -MJ writes each end in a comma, so the last of them does too.
  if (text.ends_with(']')) {
    const std::string_view entries = trim_end({text.data(), text.size() - 1});
    if (entries.ends_with(',')) text[entries.size() - 1] = ' ';
  }
  check_depth(text, input.name());
  llvm::Expected<json::Value> value = json::parse(text);
  if (value) return std::move(*value);

  // LLVM's message has the form "[LINE:COLUMN, byte=OFFSET]: CAUSE".
  const std::string message = llvm::toString(value.takeError());
  const auto [place, cause] = llvm::StringRef(message).split("]: ");
  throw Error(input.name(), ":", place.drop_front().split(':').first.str(),
              ": bad compilation database: ", cause.str(),
              text.ends_with(']') ? "" : "; the file may be cut short");
}

std::string string_of(const json::Value* value, std::string_view what) {
  const std::optional<llvm::StringRef> text = value ? value->getAsString() : std::nullopt;
  if (!text) throw Error("expected a string for ", what, value ? "" : ", found none");
  if (text->contains('\0')) throw Error("expected text for ", what, ", found a NUL character");
  return text->str();
}

/// Splits a command by the shell's rules of quoting. LLVM's tokenizer for response files differs
/// from them: it drops empty words, and the backslash of "\n" or '\n'.
std::vector<std::string> split_command(std::string_view command) {
  std::vector<std::string> words;
  bool is_in_word = false;
  char quote = 0;
  for (size_t i = 0; i < command.size(); ++i) {
    const char c = command[i];
    if (quote == 0 && llvm::isSpace(c)) {
      is_in_word = false;
      continue;
    }
    if (!std::exchange(is_in_word, true)) words.emplace_back();
    const bool is_escape =
        c == '\\' && i + 1 < command.size() &&
        (quote == 0 || (quote == '"' && llvm::StringRef("\"\\$`").contains(command[i + 1])));
    if (is_escape) {
      words.back() += command[++i];
    } else if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    } else if (c == quote) {
      quote = 0;
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) throw Error("expected a closing ", quote, " in \"command\"");
  return words;
}

std::vector<std::string> arguments_of(const json::Object& entry) {
  if (const json::Value* listed = entry.get("arguments")) {
    if (listed->getAsArray() == nullptr) throw Error("expected a list for \"arguments\"");
    std::vector<std::string> arguments;
    for (const json::Value& argument : *listed->getAsArray())
      arguments.push_back(string_of(&argument, "each of \"arguments\""));
    return arguments;
  }
  if (entry.get("command") == nullptr)
    throw Error("expected \"arguments\" or \"command\", found neither");
  return split_command(string_of(entry.get("command"), "\"command\""));
}

CompileCommand command_of(const json::Value& value, const fs::path& base) {
  const json::Object* entry = value.getAsObject();
  if (entry == nullptr) throw Error("expected an object");
  const fs::path directory = base / string_of(entry->get("directory"), "\"directory\"");
  const fs::path file = directory / string_of(entry->get("file"), "\"file\"");
  return {directory, file.lexically_normal(), arguments_of(*entry)};
}

}  // namespace

bool is_database(io::Input& input) {
  const io::Format format = io::detect_format(input);
  std::string_view start = input.buffered();
  consume(start, kByteOrderMark);
  start = trim_start(start);
  if (!consume(start, "[")) return false;
  // A context-sensitive sample profile also starts with a bracket, which a name follows.
  start = trim_start(start);
  return format != io::Format::kSampleText || start.starts_with('{') || start.starts_with('[');
}

std::vector<CompileCommand> read_database(io::Input& input, const fs::path& base) {
  const json::Value root = parse(input);
  if (root.getAsArray() == nullptr) throw Error(input.name(), ": expected a list of commands");
  std::vector<CompileCommand> commands;
  for (const json::Value& entry : *root.getAsArray()) {
    try {
      commands.push_back(command_of(entry, base));
    } catch (const Error& error) {
      throw Error(input.name(), ": entry ", commands.size() + 1, ": ", error.what());
    }
  }
  return commands;
}

}  // namespace profpipe::symbols

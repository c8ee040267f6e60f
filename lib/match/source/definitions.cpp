#include "match/source/definitions.h"

#include <algorithm>
#include <utility>

#include "match/source/text_alignment.h"
#include "match/tuning.h"
#include "support/text.h"

namespace profpipe::match {
namespace {

constexpr const auto& kDefinitions = kTuning.definitions;

std::string_view leading_identifier(std::string_view text) {
  return text.substr(0, std::ranges::find_if_not(text, is_identifier_character) - text.begin());
}

/// Whether a body opens after `rest`, the end of line `line`, before the statement ends.
bool opens_body(const source::FileVersion& version, uint32_t line, std::string_view rest) {
  int depth = 0;
  for (uint32_t next = line + 1; next <= line + kDefinitions.max_declaration_lines; ++next) {
    for (const char c : rest) {
      depth += c == '(' ? 1 : c == ')' ? -1 : 0;
      if (depth < 0 || c == ';') return false;
      if (depth == 0 && c == '{') return true;
    }
    const std::optional<std::string_view> text = version[next].text;
    if (!text) return true;
    rest = code_of(*text);
  }
  return false;
}

}  // namespace

llvm::SmallVector<std::string_view, 2> names_defined(const source::FileVersion& version,
                                                     uint32_t line) {
  llvm::SmallVector<std::string_view, 2> names;
  std::string_view rest = code_of(version[line].text.value_or(""));
  if (rest.starts_with('#') || rest.size() > kDefinitions.max_line_length) return names;
  while (!rest.empty() && rest.front() != '{') {
    const std::string_view word = leading_identifier(rest);
    rest = trim_start(rest.substr(std::max<size_t>(word.size(), 1)));
    const bool has_parameters =
        rest.starts_with('(') || rest.starts_with('<') || word == "operator";
    if (!word.empty() && has_parameters && opens_body(version, line, rest)) names.push_back(word);
  }
  return names;
}

llvm::SmallVector<std::string_view, 2> names_used_as_values(std::string_view line) {
  llvm::SmallVector<std::string_view, 2> names;
  std::string_view rest = code_of(line);
  if (rest.size() > kDefinitions.max_line_length) return names;
  for (bool may_start = true; !rest.empty();) {
    const std::string_view word = leading_identifier(rest);
    const bool is_operand = std::exchange(
        may_start, std::string_view("=,({&:").find(rest.front()) != std::string_view::npos);
    rest = trim_start(rest.substr(std::max<size_t>(word.size(), 1)));
    // A function may be declared or called with its name in parentheses.
    const bool is_called = rest.starts_with(')') && trim_start(rest.substr(1)).starts_with('(');
    const bool may_end = rest.empty() || rest.find_first_of(",;)}") == 0;
    if (!word.empty() && is_operand && may_end && !is_called) names.push_back(word);
  }
  return names;
}

uint32_t length_of_definition(const source::FileVersion& version, uint32_t line) {
  int depth = 0;
  bool has_opened = false;
  for (uint32_t length = 1; length <= kDefinitions.max_length; ++length) {
    const std::optional<std::string_view> text = version[line + length - 1].text;
    if (!text) break;
    const std::string_view code = code_of(*text);
    has_opened |= code.find('{') != std::string_view::npos;
    depth += static_cast<int>(std::ranges::count(code, '{') - std::ranges::count(code, '}'));
    if (has_opened && depth <= 0) return length;
  }
  return 0;
}

std::string_view identifier_of(std::string_view base_name) {
  consume(base_name, "~");
  return leading_identifier(base_name);
}

llvm::SmallVector<std::string_view> identifiers_of(std::string_view text) {
  llvm::SmallVector<std::string_view> words;
  while (!text.empty()) {
    const std::string_view word = leading_identifier(text);
    if (!word.empty()) words.push_back(word);
    text.remove_prefix(std::max<size_t>(word.size(), 1));
  }
  return words;
}

bool mentions(std::string_view text, std::string_view identifier) {
  return std::ranges::count(identifiers_of(text), identifier) > 0;
}

}  // namespace profpipe::match

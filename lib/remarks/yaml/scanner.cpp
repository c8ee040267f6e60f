#include "remarks/yaml/scanner.h"

#include <llvm/Support/ConvertUTF.h>

#include <array>
#include <cstring>

#include "support/simd.h"
#include "support/text.h"

namespace profpipe::remarks {
namespace {

constexpr size_t kNotFound = std::string_view::npos;

constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

}  // namespace

// The text ends in a line break, so a loop that stops at one needs no other bound.

void YamlScanner::start(std::string_view text) {
  at_ = line_ = text.data();
  end_ = at_ + text.size();
  if (storage_.bytes() > 0) storage_.clear();
}

void YamlScanner::fail(std::string_view expected) const {
  const std::string_view rest = at_ < end_ ? trim(std::string_view(at_, end_of_line())) : "";
  throw YamlError(std::min(at_, end_ - 1),
                  concat("expected ", expected, ", found ",
                         rest.empty() ? "the end of the line" : excerpt(rest)));
}

const char* YamlScanner::end_of_line() const {
  return static_cast<const char*>(std::memchr(at_, '\n', end_ - at_));
}

inline const char* YamlScanner::find_on_line(const char* from, char a, char b) const {
  for (; from + sizeof(simd::Block) <= end_; from += sizeof(simd::Block)) {
    const simd::Block c = simd::load_block(from);
    const size_t run = simd::first_set((c == '\n') | (c == static_cast<signed char>(a)) |
                                       (c == static_cast<signed char>(b)));
    if (run < sizeof(simd::Block)) return from + run;
  }
  while (*from != '\n' && *from != a && *from != b) ++from;
  return from;
}

inline void YamlScanner::skip_blanks() {
  const char* at = at_;
  if (*at > ' ' || *at == '\n') return;
  if (at + sizeof(simd::Block) <= end_) at += simd::first_set(simd::load_block(at) != ' ');
  while (is_blank(*at)) ++at;
  at_ = at;
}

bool YamlScanner::skip_to_line_end() {
  skip_blanks();
  if (*at_ == '#') at_ = end_of_line();
  return *at_ == '\n';
}

int YamlScanner::next_line() {
  if (!at_line_end()) fail("the end of the line");
  while (at_ + 1 < end_) {
    line_ = ++at_;
    if (!at_line_end()) return column();
  }
  return -1;
}

bool YamlScanner::take(char c) {
  skip_blanks();
  if (*at_ != c) return false;
  ++at_;
  return true;
}

inline void YamlScanner::skip_flow_space() {
  if (at_line_end() && next_line() < 0) fail("a closing bracket");
}

bool YamlScanner::take_in_flow(char c) {
  skip_flow_space();
  return take(c);
}

std::string_view YamlScanner::key() {
  skip_flow_space();
  if (*at_ == '\'' || *at_ == '"') {
    const std::string_view text = quoted();
    if (!take(':')) fail("':' after a key");
    return text;
  }
  const char* colon = find_on_line(at_, ':', ':');
  for (; *colon != ':' || !is_space(colon[1]); colon = find_on_line(colon + 1, ':', ':')) {
    if (*colon == '\n') fail("'KEY: VALUE'");
  }
  return trim_end({std::exchange(at_, colon + 1), colon});
}

/// Folds a line break in a scalar to a space or, if empty lines follow, to one newline for each.
void YamlScanner::fold_line_break() {
  size_t breaks = 0;
  for (; *at_ == '\n'; ++breaks) {
    if (at_ + 1 == end_) fail("a closing quote");
    line_ = ++at_;
    skip_blanks();
  }
  decoded_.append(std::max<size_t>(breaks - 1, 1), breaks == 1 ? ' ' : '\n');
}

void YamlScanner::append_escape() {
  constexpr std::string_view kLetters = "0abt\tnvfre \"/\\N_LP";
  constexpr std::array<unsigned, kLetters.size()> kCodes = {
      0, 7, 8, 9, 9, 10, 11, 12, 13, 27, ' ', '"', '/', '\\', 0x85, 0xa0, 0x2028, 0x2029};
  const size_t digits = *at_ == 'x' ? 2 : *at_ == 'u' ? 4 : *at_ == 'U' ? 8 : 0;
  unsigned code = 0;
  if (const size_t known = kLetters.find(*at_); known != kNotFound) {
    code = kCodes[known];
  } else if (digits == 0 ||
             std::from_chars(at_ + 1, std::min(at_ + 1 + digits, end_), code, 16).ptr !=
                 at_ + 1 + digits) {
    fail("an escape sequence");
  }
  std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> bytes{};
  char* end = bytes.data();
  if (!llvm::ConvertCodePointToUTF8(code, end)) fail("a Unicode character");
  decoded_.append(bytes.data(), end);
  at_ += 1 + digits;
}

/// Reads a quoted scalar. Most of LLVM's strings have escaped quotes only at their ends, as in '''
/// inlined into ''', so they can be returned as a view of the input without copying.
inline std::string_view YamlScanner::quoted() {
  if (*at_ != '\'') return decode_quoted();
  const bool starts_with_quote = at_[1] == '\'' && at_[2] == '\'';
  const char* start = at_ + (starts_with_quote ? 2 : 1);
  const char* stop = find_on_line(start + (starts_with_quote ? 1 : 0), '\'', '\'');
  size_t quotes = 0;
  while (stop[quotes] == '\'') ++quotes;
  if (quotes != 1 && quotes != 3) return decode_quoted();
  at_ = stop + quotes;
  return {start, stop + quotes / 2};
}

std::string_view YamlScanner::decode_quoted() {
  const char quote = *at_++;
  const char escape = quote == '"' ? '\\' : quote;
  decoded_.clear();
  for (;;) {
    const char* stop = find_on_line(at_, quote, escape);
    const std::string_view run(std::exchange(at_, stop), stop);
    if (*at_ == '\n') {
      decoded_ += trim_end(run);
      fold_line_break();
    } else if (*at_ == quote && (quote == '"' || at_[1] != quote)) {
      ++at_;
      return storage_.keep(decoded_ += run);
    } else if (decoded_ += run; quote == '\'') {
      decoded_ += quote;
      at_ += 2;
    } else if (++at_; *at_ == '\n' || *at_ == '\r') {  // An escaped line break joins the lines.
      skip_blanks();
      if (*at_ != '\n') fail("an escape sequence");
      fold_line_break();
      if (decoded_.back() == ' ') decoded_.pop_back();
    } else {
      append_escape();
    }
  }
}

std::string_view YamlScanner::plain(int indent) {
  decoded_.clear();
  for (;;) {
    const char* stop = find_on_line(at_, '#', '#');
    while (*stop == '#' && !is_blank(stop[-1])) stop = find_on_line(stop + 1, '#', '#');
    const std::string_view run = trim_end({std::exchange(at_, stop), stop});

    const char* next = at_;
    const char* next_start = at_;
    for (; next < end_ && is_space(*next); ++next)
      next_start = *next == '\n' ? next + 1 : next_start;
    if (*at_ == '#' || next == end_ || *next == '#' || next - next_start <= indent) {
      return decoded_.empty() ? run : storage_.keep(decoded_ += run);
    }
    decoded_ += run;
    fold_line_break();
    if (std::string_view(at_, end_of_line()).find(": ") != kNotFound)
      fail("a key no deeper than the one before");
  }
}

std::string_view YamlScanner::block(int indent) {
  const bool folds = *at_++ == '>';
  char chomping = ' ';
  size_t margin = 0;
  for (; *at_ == '-' || *at_ == '+' || is_digit(*at_); ++at_) {
    if (is_digit(*at_)) {
      margin = indent + *at_ - '0';
    } else {
      chomping = *at_;
    }
  }
  if (!at_line_end()) fail("the end of the line");

  decoded_.clear();
  size_t breaks = 0;
  bool was_plain = false;
  while (at_ + 1 < end_) {
    const char* line_end = static_cast<const char*>(std::memchr(at_ + 1, '\n', end_ - at_ - 1));
    std::string_view line(at_ + 1, line_end - (line_end[-1] == '\r' ? 1 : 0));
    if (const size_t depth = line.find_first_not_of(' '); depth != kNotFound) {
      if (margin == 0) margin = std::max<size_t>(depth, indent + 1);
      if (depth < margin) break;
      const bool joins = folds && std::exchange(was_plain, depth == margin) && depth == margin;
      decoded_.append(joins ? std::max<size_t>(breaks - 1, 1) : breaks,
                      joins && breaks == 1 ? ' ' : '\n');
      decoded_ += line.substr(margin);
      breaks = 0;
    }
    ++breaks;
    at_ = line_end;
  }
  decoded_.append(chomping == '+' ? breaks : chomping == '-' || decoded_.empty() ? 0 : 1, '\n');
  return storage_.keep(decoded_);
}

std::string_view YamlScanner::scalar(int indent) {
  if (at_line_end()) {
    const auto [at, line] = std::pair(at_, line_);
    if (next_line() <= indent) {
      std::tie(at_, line_) = std::pair(at, line);
      return "";
    }
  }
  switch (*at_) {
    case '\'':
    case '"': return quoted();
    case '|':
    case '>': return block(indent);
    case '{':
    case '[':
    case '&':
    case '*':
    case '!': fail("a string");
    default: return plain(indent);
  }
}

std::string_view YamlScanner::flow_scalar() {
  skip_flow_space();
  if (*at_ == '\'' || *at_ == '"') return quoted();
  const char* stop = find_on_line(at_, ',', '}');
  return trim_end({std::exchange(at_, stop), stop});
}

}  // namespace profpipe::remarks

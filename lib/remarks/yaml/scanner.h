// A scanner for the subset of YAML that remarks use: block and flow mappings, and scalars of every
// style. A general parser takes ten times as long, and LLVM's decodes quoted scalars wrongly.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "names/string_table.h"
#include "support/error.h"

namespace profpipe::remarks {

/// A syntax error, with a pointer to the byte of the record where it was found.
class YamlError : public Error {
 public:
  YamlError(const char* where, const std::string& message) : Error(message), at(where) {}
  const char* at;
};

class YamlScanner {
 public:
  /// Starts scanning `text`, which must end in a line break. Scalars are valid until the next
  /// start().
  void start(std::string_view text);

  /// Moves to the first token of the next line that has one. Returns its column, or -1 at the end.
  int next_line();

  /// The column of the cursor, which must be on a line that next_line() went to.
  int column() const { return static_cast<int>(at_ - line_); }

  /// Skips blanks, and takes `c` if it comes next.
  bool take(char c);

  /// Like take(), but for use within braces or brackets, where line breaks count as blanks.
  bool take_in_flow(char c);

  /// Skips blanks and a comment, and returns whether the cursor is then at the end of the line.
  bool at_line_end() { return *at_ == '\n' || (*at_ <= '#' && skip_to_line_end()); }

  /// Whether the value that comes next is a mapping and not a scalar.
  bool opens_mapping() { return at_line_end() || *at_ == '{'; }

  const char* position() const { return at_; }

  /// Consumes a key and its colon, and returns the key.
  std::string_view key();

  /// Consumes a scalar, which may continue on lines that are indented deeper than `indent`.
  std::string_view scalar(int indent);
  std::string_view flow_scalar();

  [[noreturn]] void fail(std::string_view expected) const;

 private:
  /// Returns a pointer to the next `a`, `b` or line break.
  const char* find_on_line(const char* from, char a, char b) const;
  bool skip_to_line_end();
  void skip_blanks();
  void skip_flow_space();
  const char* end_of_line() const;
  void fold_line_break();
  std::string_view quoted();
  std::string_view decode_quoted();
  void append_escape();
  std::string_view plain(int indent);
  std::string_view block(int indent);

  const char* at_ = nullptr;
  const char* end_ = nullptr;
  const char* line_ = nullptr;
  std::string decoded_;
  names::StringTable storage_;
};

}  // namespace profpipe::remarks

#include "remarks/yaml/reader.h"

#include <algorithm>
#include <optional>

#include "remarks/yaml/scanner.h"
#include "support/simd.h"
#include "support/text.h"

namespace profpipe::remarks {
namespace {

constexpr size_t kMaxRecordSize = size_t{64} << 20;
constexpr size_t kPieceSize =
    size_t{128}  // A piece of this size and its records fit in the second-level cache.
    << 10;
constexpr size_t kMaxPieceSize = size_t{1} << 20;

class RecordParser {
 public:
  /// `text` runs from "---" to before the "..." line.
  Remark& parse(std::string_view text) {
    remark_.clear();
    yaml_.start(text.substr(3));
    read_tag();
    bool has_pass = false;
    bool has_name = false;
    bool has_function = false;
    indent_ = yaml_.next_line();
    for_each_key(std::max(indent_, 0), [&](std::string_view key, int column) {
      const auto read = [&](std::string_view& field, bool& is_seen) {
        if (std::exchange(is_seen, true)) yaml_.fail(concat("one ", key, " in a record"));
        field = scalar(column);
      };
      if (key == "Pass") return read(remark_.pass, has_pass);
      if (key == "Name") return read(remark_.name, has_name);
      if (key == "Function") return read(remark_.function, has_function);
      if (key == "DebugLoc") return read_location(column, remark_.location);
      if (key == "Hotness") return read_hotness(column);
      if (key == "Args") return read_arguments(column);
      throw YamlError(
          key_at_,
          concat("expected Pass, Name, DebugLoc, Function, Hotness or Args, found ", excerpt(key)));
    });
    if (indent_ >= 0) yaml_.fail("a key as deep as the first");
    if (!has_pass || !has_name || !has_function) {
      throw YamlError(text.data(), concat("expected ",
                                          !has_pass   ? "Pass"
                                          : !has_name ? "Name"
                                                      : "Function",
                                          " in this record, found none"));
    }
    return remark_;
  }

 private:
  void read_tag() {
    if (!yaml_.take('!')) yaml_.fail("a remark's tag, such as '!Missed'");
    const char* start = yaml_.position();
    const std::string_view tag = yaml_.flow_scalar();
    const auto* known = std::ranges::find(kYamlTags, tag.substr(0, tag.find(' ')));
    if (known == kYamlTags.end())
      throw YamlError(start,
                      concat("expected a remark's tag, such as '!Missed', found ", excerpt(tag)));
    remark_.type = static_cast<Type>(known - kYamlTags.begin());
  }

  /// `read(key, column)` takes each value, and leaves the scanner on the next line.
  void for_each_key(int column, const auto& read) {
    while (indent_ == column) {
      key_at_ = yaml_.position();
      read(yaml_.key(), column);
    }
    if (indent_ > column) yaml_.fail("a key no deeper than the one before");
  }

  std::string_view scalar(int column) {
    const std::string_view value = yaml_.scalar(column);
    indent_ = yaml_.next_line();
    return value;
  }

  template <typename Number>
  Number number(std::string_view text, std::string_view key) const {
    const std::optional<Number> value = parse_number<Number>(text);
    if (!value)
      throw YamlError(key_at_,
                      concat("expected a whole number for ", key, ", found ", excerpt(text)));
    return *value;
  }

  void read_hotness(int column) { remark_.hotness = number<uint64_t>(scalar(column), "Hotness"); }

  void read_location(int column, std::optional<SourceLocation>& into) {
    SourceLocation& location = into.emplace();
    const char* start = key_at_;
    const auto set = [&](std::string_view key, std::string_view value) {
      if (key == "File") {
        location.file = value;
      } else if (key == "Line") {
        location.line = number<uint32_t>(value, key);
      } else if (key == "Column") {
        location.column = number<uint32_t>(value, key);
      } else {
        throw YamlError(key_at_, concat("expected File, Line or Column, found ", excerpt(key)));
      }
    };
    if (yaml_.take_in_flow('{')) {
      while (!yaml_.take_in_flow('}')) {
        const std::string_view key = yaml_.key();
        set(key, yaml_.flow_scalar());
        yaml_.take_in_flow(',');
      }
      indent_ = yaml_.next_line();
    } else {
      if (yaml_.column() <= column) yaml_.fail("File, Line and Column");
      indent_ = yaml_.column();
      for_each_key(indent_, [&](std::string_view key, int deeper) { set(key, scalar(deeper)); });
    }
    if (location.file.data() == nullptr)
      throw YamlError(start, "expected File in DebugLoc, found none");
  }

  void read_arguments(int column) {
    if (yaml_.take('[') && !yaml_.take_in_flow(']')) yaml_.fail("arguments on lines of their own");
    indent_ = yaml_.next_line();
    while (indent_ >= column && yaml_.take('-')) {
      if (yaml_.at_line_end()) yaml_.next_line();
      indent_ = yaml_.column();
      Argument argument;
      for_each_key(indent_, [&](std::string_view key, int deeper) {
        if (key == "DebugLoc" && (argument.key.data() != nullptr || yaml_.opens_mapping()))
          return read_location(deeper, argument.location);
        if (argument.key.data() != nullptr)
          throw YamlError(key_at_,
                          concat("expected one key in an argument, found ", excerpt(key), " too"));
        argument.key = key;
        argument.value = scalar(deeper);
      });
      remark_.arguments.push_back(argument);
    }
  }

  YamlScanner yaml_;
  Remark remark_;
  int indent_ = 0;  // The indentation of the scanner's current line.
  const char* key_at_ = nullptr;
};

bool is_blank_or_comment(std::string_view line) {
  consume(line, kByteOrderMark);
  line = trim(line);
  return line.empty() || line.front() == '#' || line.front() == '%';
}

/// The first "---" that follows a line break at or after `from`.
size_t find_document_start(std::string_view text, size_t from) {
  constexpr size_t kStep = sizeof(simd::Block);
  const auto dashes = [&](size_t at) {
    return (simd::load_block(&text[at]) == '\n') & (simd::load_block(&text[at + 1]) == '-');
  };
  while (from + 4 * kStep < text.size()) {
    if (simd::first_set(dashes(from) | dashes(from + kStep) | dashes(from + 2 * kStep) |
                        dashes(from + 3 * kStep)) == kStep) {
      from += 4 * kStep;
      continue;
    }
    while (simd::first_set(dashes(from)) == kStep) from += kStep;
    from += simd::first_set(dashes(from)) + 1;
    if (text.substr(from).starts_with("---")) return from;
  }
  const size_t found = text.find("\n---", from);
  return found == std::string_view::npos ? found : found + 1;
}

/// Returns a record's "Function:" line as LLVM writes it, or an empty string if there is none.
std::string_view function_line(std::string_view document) {
  const size_t start = document.find("\nFunction:");
  if (start == std::string_view::npos) return {};
  return document.substr(start, document.find('\n', start + 1) - start);
}

/// Returns the end offset of the document that begins at offset `start` of the input's buffer,
/// reading more input as needed.
size_t end_of_document(io::Input& input, size_t start, uint64_t line) {
  for (size_t searched = start;;) {
    const std::string_view text = input.buffered();
    const size_t found = find_document_start(text, searched);
    const size_t end = std::min(found, text.size());
    if (end - start > kMaxRecordSize) {
      throw Error(input.name(), ":", line + simd::count_lines(text.substr(0, start)),
                  ": the record is larger than the limit of ", kMaxRecordSize >> 20, " MiB");
    }
    if (found != std::string_view::npos || !input.fill()) return end;
    searched = end - std::min<size_t>(end - start, 3);
  }
}

/// Returns the part of a document from "---" to before its "..." line, or an empty string if the
/// document has only comments.
std::string_view record_in(std::string_view document) {
  const char* start = document.data();
  consume(document, kByteOrderMark);
  while (!document.empty()) {
    const size_t last = document.substr(0, document.size() - 1).rfind('\n') + 1;
    const std::string_view line = document.substr(last);
    document.remove_suffix(line.size());
    if (is_blank_or_comment(line)) continue;
    if (!document.starts_with("---") && !(document.empty() && line.starts_with("---"))) {
      throw YamlError(start, "expected '--- !TAG' to start a record");
    }
    if (!line.starts_with("...") || !is_blank_or_comment(line.substr(3))) {
      throw YamlError(
          start,
          "expected '...' to end the record that starts here, found none; the file is cut short");
    }
    break;
  }
  return document;
}

/// Returns the size of a document up to and including its first "..." line.
size_t size_to_end_marker(std::string_view document) {
  for (size_t start = 0; start < document.size();) {
    const size_t end = std::min(document.find('\n', start), document.size() - 1) + 1;
    std::string_view line = document.substr(start, end - start);
    if (consume(line, "...") && is_blank_or_comment(line)) return end;
    start = end;
  }
  return document.size();
}

/// Removes the text at the start of `rest` that belongs to no record, and returns it from its first
/// line that is not blank. A compiler that overwrites a longer file, or shares it with another,
/// leaves such text, and the next record may then start in the middle of a line.
std::string_view take_stray_text(std::string_view& rest) {
  std::string_view stray = rest.substr(0, find_document_start(rest, 0));
  stray = stray.substr(0, stray.find("--- !"));
  rest.remove_prefix(stray.size());
  while (!stray.empty() && is_blank_or_comment(stray.substr(0, stray.find('\n'))))
    stray.remove_prefix(std::min(stray.find('\n'), stray.size() - 1) + 1);
  return stray;
}

}  // namespace

bool YamlSplitter::next(YamlPiece& piece) {
  const std::string_view first = input_.peek(kPieceSize).substr(0, kPieceSize);
  size_t end = first.rfind("\n---") + 1;
  std::string function;
  for (bool is_first = true; end < input_.buffered().size(); is_first = false) {
    const size_t next = end_of_document(input_, end, line_);
    const std::string_view own = function_line(input_.buffered().substr(end, next - end));
    if (!is_first && (own != function || end > kMaxPieceSize)) break;
    function = own;
    end = next;
  }
  piece.text = input_.buffered().substr(0, end);
  piece.line = std::exchange(line_, line_ + simd::count_lines(piece.text));
  input_.consume(end);
  return end > 0;
}

void read_yaml(const YamlPiece& piece, const std::string& name,
               const std::function<void(Remark&)>& visit, const Warn& skip) {
  RecordParser parser;
  const char* counted = piece.text.data();
  uint64_t line = piece.line;
  const auto report = [&](const YamlError& error) {
    line += simd::count_lines({std::exchange(counted, error.at), error.at});
    const std::string message = concat(name, ":", line, ": ", error.what());
    if (!skip) throw Error(message);
    skip(message);
  };
  const auto read = [&](std::string_view document) -> std::optional<YamlError> {
    try {
      if (const std::string_view record = record_in(document); !record.empty())
        visit(parser.parse(record));
    } catch (const YamlError& error) {
      return error;
    }
    return std::nullopt;
  };
  for (std::string_view rest = piece.text; !rest.empty();) {
    std::string_view document = rest.substr(0, find_document_start(rest, 0));
    std::optional<YamlError> error = read(document);
    if (!error) {
      rest.remove_prefix(document.size());
      continue;
    }
    // The fault may lie after the end of a whole record. Searching for that end only now keeps
    // the reading of good files fast.
    document = document.substr(0, size_to_end_marker(document));
    rest.remove_prefix(document.size());
    if (error = read(document); error) report(*error);
    if (rest.starts_with("---")) continue;
    if (const std::string_view stray = take_stray_text(rest); !stray.empty()) {
      report({stray.data(), concat("expected '--- !TAG' to start a record, found ",
                                   excerpt(trim(stray.substr(0, stray.find('\n')))))});
    }
  }
}

void read_yaml(io::Input& input, const std::function<void(Remark&)>& visit, const Warn& skip) {
  YamlSplitter splitter(input);
  for (YamlPiece piece; splitter.next(piece);) read_yaml(piece, input.name(), visit, skip);
}

}  // namespace profpipe::remarks

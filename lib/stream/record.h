#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "stream/dictionary.h"
#include "stream/json.h"

namespace profpipe::stream {

/// A line of a stream, before it is parsed.
struct Line {
  Line(std::string_view line, uint64_t line_number);

  std::string_view text;  // With its line break, if it has one.
  std::string_view json;  // The part of the text without white space. It is empty on a blank line.
  uint64_t number;
};

/// A record as the reader hands it out, with interned strings put back. It lasts until the next.
class Record {
 public:
  std::string_view kind() const { return kind_; }
  Value fields() const { return document_.root(); }
  uint64_t line_number() const { return line_.number; }

  /// The JSON text, without the white space around it.
  std::string_view text() const;

  /// The parse of text(), for a filter that edits it.
  Document document() const;

  /// What stood before and after text() on the line, with the line break if there was one.
  std::string_view before() const { return {line_.text.begin(), line_.json.begin()}; }
  std::string_view after() const { return {line_.json.end(), line_.text.end()}; }

  /// Starts on another record. Throws RecordError if it has no kind or is an error record.
  void assign(const Line& line, const Document& document);

  /// Whether the line has a number in place of an interned string.
  bool is_interned() const { return !references_.empty(); }

  /// Puts the interned strings back. Throws RecordError if one is not defined.
  void resolve(const Dictionary& dictionary);

 private:
  struct Reference {
    Token* token;
    std::string_view number;  // Within the line.
    std::string_view spelling = {};
  };

  Line line_{{}, 0};
  Document document_;
  std::string_view kind_;

  // Most filters need only the fields, so the text is expanded on request.
  std::vector<Reference> references_;
  mutable std::string expanded_text_;
  mutable Parser expanded_;
};

}  // namespace profpipe::stream

#pragma once

#include <llvm/ADT/DenseSet.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input.h"
#include "io/lines.h"
#include "stream/dictionary.h"
#include "stream/json.h"

namespace profpipe::stream {

/// A record as the reader hands it out, with interned strings put back. It lasts until the next.
class Record {
 public:
  std::string_view kind() const { return kind_; }
  Value fields() const { return document_.root(); }
  uint64_t line_number() const { return line_number_; }

  /// The JSON text, without the white space around it.
  std::string_view text() const;

  /// The parse of text(), for a filter that edits it.
  const Document& document() const;

  /// What stood before and after text() on the line, with the line break if there was one.
  std::string_view before() const { return before_; }
  std::string_view after() const { return after_; }

 private:
  friend class Reader;

  struct Reference {
    std::string_view number;  // Within text_.
    std::string_view spelling;
  };

  Document document_;
  std::string_view kind_;
  std::string_view before_;
  std::string_view text_;
  std::string_view after_;
  uint64_t line_number_ = 0;

  // Most filters need only the fields, so the text is expanded on request.
  std::vector<Reference> references_;
  mutable std::string expanded_text_;
  mutable Document expanded_;
};

/// Reads the records of a stream. Throws on a native file, a bad or cut line, or an error record.
class Reader {
 public:
  explicit Reader(io::Input& input);

  /// For a caller to whom a repeated record of this kind means nothing: most are then not even
  /// parsed.
  void skip_repeats(std::string_view kind) { repeatable_kind_ = kind; }

  /// A RecordError from `visit` gains the file and line. Blank lines go to `visit_blank`, if given.
  void for_each(const std::function<void(const Record&)>& visit,
                const std::function<void(std::string_view)>& visit_blank = {});

 private:
  void parse(std::string_view line, std::string_view json);
  void resolve_references();

  io::LineReader lines_;
  Dictionary dictionary_;
  Record record_;
  std::string_view repeatable_kind_;
  llvm::DenseSet<std::pair<uint64_t, uint64_t>> seen_;  // Hashes of lines.
};

/// Visits the records of each file in turn.
void for_each_record(const std::vector<std::string>& paths,
                     const std::function<void(const Record&)>& visit);

}  // namespace profpipe::stream

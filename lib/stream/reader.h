#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "io/input.h"
#include "io/lines.h"
#include "stream/json.h"

namespace profpipe::stream {

/// A record as the reader hands it out. It lasts until the next one.
class Record {
 public:
  std::string_view kind() const { return kind_; }
  Value fields() const { return document_.root(); }
  uint64_t line_number() const { return line_number_; }

  /// The JSON text, without the white space around it.
  std::string_view text() const { return text_; }

 private:
  friend class Reader;

  Document document_;
  std::string_view kind_;
  std::string_view text_;
  uint64_t line_number_ = 0;
};

/// Reads the records of a stream. Throws on a native file, a bad or cut line, or an error record.
class Reader {
 public:
  explicit Reader(io::Input& input);

  /// A RecordError from `visit` gains the file and line.
  void for_each(const std::function<void(const Record&)>& visit);

 private:
  void parse(std::string_view line);

  io::LineReader lines_;
  Record record_;
};

}  // namespace profpipe::stream

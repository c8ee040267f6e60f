#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "io/output.h"
#include "stream/json_writer.h"

namespace profpipe::stream {

/// Appends the line of a record whose other fields `fill(JsonWriter&)` adds.
template <typename Fill>
void append_record(Buffer& out, std::string_view kind, const Fill& fill) {
  JsonWriter json(out);
  json.begin_object();
  json.key("kind").string(kind);
  fill(json);
  json.end_object();
  out += '\n';
}

/// Writes records. Every write but the last ends inside a record, so if we are killed our reader
/// meets a cut line and not a stream that looks whole.
class Writer {
 public:
  explicit Writer(io::Output& output) : output_(output) {}

  template <typename Fill>
  void record(std::string_view kind, const Fill& fill) {
    append_record(buffer_, kind, fill);
    end_record();
  }

  /// Writes a record that is JSON already.
  void line(std::string_view json) {
    buffer_ += json;
    buffer_ += '\n';
    end_record();
  }

  /// Writes whole lines, with their own line breaks.
  void verbatim(std::string_view lines);

  void finish();

  /// Ends the stream with an error record, if anyone can be reading it.
  void fail(std::string_view message);

 private:
  void end_record() {
    if (buffer_.size() >= io::kWriteSize) flush();
    whole_ = buffer_.size();
  }

  void flush();

  io::Output& output_;
  Buffer buffer_;
  size_t whole_ = 0;  // Where the last whole record ends.
};

/// Runs `produce` on a writer for `path`, and ends the stream as its outcome demands.
void write_stream(const std::string& path, const std::function<void(Writer&)>& produce);

}  // namespace profpipe::stream

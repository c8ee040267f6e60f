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
  explicit Writer(io::Output& output) : output_(&output) {}

  /// A writer without an output, in which a thread gathers records until their turn comes.
  Writer() = default;

  /// Writes the records that such a writer has gathered, and empties it.
  void take(Writer& gathered);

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

  /// How many of `threads` should make records for this writer.
  unsigned usable(unsigned threads) const;

  void finish();

  /// Ends the stream with an error record, if anyone can be reading it.
  void fail(std::string_view message);

 private:
  void end_record() {
    if (buffer_.size() >= io::kWriteSize && output_ != nullptr) flush();
    whole_ = buffer_.size();
  }

  void flush();

  io::Output* output_ = nullptr;
  Buffer buffer_;
  size_t whole_ = 0;  // Where the last whole record ends.
};

/// Calls `write(index, writer)` for each index below `count`, on several threads. The records come
/// out in the order of the indexes.
void write_each(Writer& writer, size_t count, unsigned threads,
                const std::function<void(size_t, Writer&)>& write);

/// Runs `produce` on a writer for `path`, and ends the stream as its outcome demands.
void write_stream(const std::string& path, const std::function<void(Writer&)>& produce);

}  // namespace profpipe::stream

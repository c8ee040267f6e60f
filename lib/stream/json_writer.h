#pragma once

#include <charconv>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>

#include "stream/escape.h"

namespace profpipe::stream {

/// Appends compact JSON to a buffer. Keys are not escaped, so they must be plain literals.
class JsonWriter {
 public:
  explicit JsonWriter(Buffer& out) : out_(out) {}

  [[gnu::always_inline]] JsonWriter& key(std::string_view key) {
    // Resizing once is faster than appending. The comma is always written, and is overwritten if it
    // is not needed.
    const size_t start = out_.size() + (std::exchange(needs_comma_, false) ? 1 : 0);
    const size_t old_size = out_.size();
    out_.resize_for_overwrite(start + key.size() + 3);
    char* text = out_.data();
    text[old_size] = ',';
    text[start] = '"';
    std::memcpy(text + start + 1, key.data(), key.size());
    text[start + key.size() + 1] = '"';
    text[start + key.size() + 2] = ':';
    return *this;
  }

  void string(std::string_view bytes) {
    separate();
    append_quoted(out_, bytes);
  }

  void number(std::integral auto value) {
    separate();
    append_number(value);
  }

  /// Writes a GUID, hash or checksum as a string, because jq would round it as a number.
  void hash(uint64_t value) {
    separate();
    out_ += '"';
    append_number(value);
    out_ += '"';
  }

  void boolean(bool value) { raw(value ? "true" : "false"); }

  /// Writes a value that is already JSON.
  void raw(std::string_view json) {
    separate();
    out_ += json;
  }

  /// Writes a list of strings, numbers and booleans.
  void row(const auto&... values) {
    begin_array();
    (value(values), ...);
    end_array();
  }

  /// Starts the next value on a new line. This must not be used within a stream record.
  JsonWriter& new_line() {
    if (std::exchange(needs_comma_, false)) out_ += ',';
    out_ += '\n';
    return *this;
  }

  void begin_object() { open('{'); }
  void end_object() { close('}'); }
  void begin_array() { open('['); }
  void end_array() { close(']'); }

 private:
  void value(std::string_view text) { string(text); }
  void value(std::same_as<bool> auto truth) { boolean(truth); }
  template <std::integral Number>
    requires(!std::same_as<Number, bool>)
  void value(Number count) {
    number(count);
  }

  void separate() {
    if (needs_comma_) out_ += ',';
    needs_comma_ = true;
  }

  void open(char bracket) {
    separate();
    out_ += bracket;
    needs_comma_ = false;
  }

  void close(char bracket) {
    out_ += bracket;
    needs_comma_ = true;
  }

  [[gnu::always_inline]] void append_number(std::integral auto value) {
    const size_t start = out_.size();
    out_.resize_for_overwrite(start + 20);
    out_.truncate(std::to_chars(out_.data() + start, out_.end(), value).ptr - out_.data());
  }

  Buffer& out_;
  bool needs_comma_ = false;
};

}  // namespace profpipe::stream

// The writing side of interning; stream/dictionary.h has the format.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "io/input.h"
#include "names/string_table.h"
#include "stream/reader.h"
#include "stream/writer.h"

namespace profpipe::stream {

/// Copies streams byte for byte, except that it replaces strings by ids, or ids by their strings.
class InternCopier {
 public:
  static constexpr size_t kDictionaryBytes = size_t{32} << 20;

  /// A new dictionary starts at the first record after the current one exceeds `dictionary_bytes`.
  InternCopier(Writer& writer, bool expands, size_t dictionary_bytes = kDictionaryBytes)
      : writer_(writer), expands_(expands), dictionary_bytes_(dictionary_bytes) {}

  void copy(io::Input& input, unsigned threads = 1);

 private:
  void append_interned(const Record& record);
  void write_line();

  Writer& writer_;
  bool expands_;
  size_t dictionary_bytes_;
  names::StringTable spellings_;
  Buffer line_;
  bool line_is_open_ = false;  // The last input ended without a line break.
};

}  // namespace profpipe::stream

// The reading side of interning.
//
// {"kind":"intern","id":7,"text":"..."} defines a string, and a number under `function`,
// `demangled` or `file` refers to it. Ids rise. One that does not starts a new dictionary, which is
// how streams joined by cat stay apart and how an endless stream keeps its dictionary small.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "names/string_table.h"
#include "stream/json.h"

namespace profpipe::stream {

constexpr std::string_view kInternKind = "intern";

/// Whether a string under this key may be replaced by a number.
inline bool is_interned_key(const Token& conventional_key) {
  return conventional_key.text != "guid";
}

class Dictionary {
 public:
  struct Entry {
    uint64_t id;
    std::string_view text;
    std::string_view spelling;  // As JSON, exactly as the original stream had it.
  };

  void define(const Document& record);

  /// The entry that a number refers to. Throws RecordError if there is none.
  const Entry& operator[](Value reference) const;

 private:
  names::StringTable storage_;
  std::vector<Entry> entries_;
};

}  // namespace profpipe::stream

// The reading side of interning.
//
// {"kind":"intern","id":7,"text":"..."} defines a string, and a number under `function`,
// `demangled` or `file` refers to it. Ids must increase, and an id that does not starts a new
// dictionary. This keeps concatenated streams apart, and lets an endless stream bound the size of
// its dictionary.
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
    std::string_view spelling;  // The JSON string exactly as the original stream spelled it.
  };

  void define(const Document& record);

  /// The entry that a number refers to. Throws RecordError if there is none.
  const Entry& operator[](Value reference) const;

 private:
  names::StringTable storage_;
  std::vector<Entry> entries_;
};

}  // namespace profpipe::stream

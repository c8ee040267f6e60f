// The file and first line of each function, according to symbol records. Profiles count lines from
// the start of a function, so this is what turns their offsets into source lines.
#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>

#include "names/string_table.h"
#include "stream/reader.h"

namespace profpipe::symbols {

struct Definition {
  std::string_view name;
  std::string_view file;
  uint32_t line = 0;

  /// The source line at a profile's offset, which is a signed 16-bit distance from the function's
  /// first line. Returns 0 if that would be before the start of the file.
  uint32_t line_at(uint32_t offset) const {
    const int64_t sum = int64_t{line} + static_cast<int16_t>(offset);
    return sum > 0 ? static_cast<uint32_t>(sum) : 0;
  }
};

class Definitions {
 public:
  /// Ignores records of other kinds, and symbols without a file or a line.
  void read(const stream::Record& record);

  /// Looks up a function by the GUID of its profile name. Returns null if no record defines it, or
  /// if two records disagree on its file or line.
  const Definition* find(uint64_t guid) const;

  bool empty() const { return by_guid_.empty(); }

 private:
  names::StringTable strings_;
  std::unordered_map<uint64_t, Definition> by_guid_;  // The line is 0 if records disagree.
};

}  // namespace profpipe::symbols

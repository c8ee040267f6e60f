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

  /// Profiles count lines from the function's first, in 16 bits that wrap. 0 if there is none.
  uint32_t line_at(uint32_t offset) const {
    const int64_t sum = int64_t{line} + static_cast<int16_t>(offset);
    return sum > 0 ? static_cast<uint32_t>(sum) : 0;
  }
};

/// Where symbol records say that functions start, which turns a profile's offsets into lines.
class Definitions {
 public:
  /// Other kinds are passed over.
  void read(const stream::Record& record);

  /// By the hash of a name. Null if no record has it, or two disagree on its line.
  const Definition* find(uint64_t guid) const;

  bool empty() const { return by_guid_.empty(); }

 private:
  names::StringTable strings_;
  std::unordered_map<uint64_t, Definition> by_guid_;  // The line is 0 where they disagree.
};

}  // namespace profpipe::symbols

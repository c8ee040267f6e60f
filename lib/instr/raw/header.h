// The header and the sections of a raw profile, in versions 8 to 11.
//
// A raw profile is a dump of the running program's own sections. After the header come binary ids,
// a record per function, counters, MC/DC bitmaps, names, vtables, their names, and value profiles.
#pragma once

#include <cstdint>
#include <string_view>

#include "instr/binary/file.h"
#include "instr/record.h"

namespace profpipe::instr::raw {

constexpr unsigned kOldestVersion = 8;   // LLVM 14 to 17.
constexpr unsigned kNewestVersion = 11;  // LLVM 23.

/// What is needed to decode the sections.
struct Encoding {
  unsigned version = 0;
  Flags flags = 0;
  size_t pointer_size = 8;
  ByteOrder order;

  size_t counter_size() const { return (flags & kByteCounters) != 0 ? 1 : 8; }

  uint64_t load_pointer(const char* bytes) const {
    return pointer_size == 8 ? order.load<uint64_t>(bytes) : order.load<uint32_t>(bytes);
  }

  bool operator==(const Encoding&) const = default;
};

/// The offsets of the fields in a function's record. Both it and a vtable's record start with the
/// GUID of the name.
struct RecordFormat {
  explicit RecordFormat(const Encoding& encoding);

  static constexpr size_t kHash = 8;
  static constexpr size_t kCounterPointer = 16;
  size_t bitmap_pointer = 0;  // It is 0 in version 8, which has no bitmaps.
  size_t function_address;    // The address of the function's value profile follows it.
  size_t counter_count;
  size_t site_counts;
  size_t value_kinds;
  size_t bitmap_size = 0;
  size_t size;

  static constexpr size_t kVtableAddress = 8;  // The size of the vtable follows it.
  size_t vtable_record_size;
};

/// One profile of a file, up to its value profiles. The sections point into the file.
struct Sections {
  Encoding encoding;

  // The distances from the records to the counters and to the bitmaps, in the program's memory.
  uint64_t counters_delta = 0;
  uint64_t bitmap_delta = 0;

  uint64_t names_address = 0;  // It moves with the load address.

  std::string_view binary_ids;
  std::string_view records;
  std::string_view counters;
  std::string_view bitmaps;
  std::string_view names;
  std::string_view vtables;
  std::string_view vtable_names;

  /// Whether the records and names were left in the program, to keep the file small.
  bool is_correlated() const { return records.empty() && !counters.empty(); }
};

/// Leaves `in` at the value profiles, whose size only the records tell.
Sections read_sections(const File& file, io::ByteReader& in);

}  // namespace profpipe::instr::raw

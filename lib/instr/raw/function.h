// A function's record in a raw profile, with its pointers turned into offsets.
#pragma once

#include <vector>

#include "instr/raw/header.h"

namespace profpipe::instr::raw {

struct Function {
  uint64_t guid = 0;
  uint64_t hash = 0;
  uint64_t counter_offset = 0;  // In bytes, from the start of the counters.
  uint64_t bitmap_offset = 0;
  uint32_t counter_count = 0;  // As the file counts them, so a timestamp is included.
  uint32_t bitmap_size = 0;
  SiteCounts sites = {};
  Name name = Name::kNone;
};

/// What the pointers in a list of records are measured from.
struct PointerBase {
  uint64_t counters;
  uint64_t bitmaps;

  /// In a raw profile each pointer is relative to its own record. In a program it is an address.
  bool is_relative;
};

/// Decodes whole records. Their offsets are not checked, and they have no names yet.
std::vector<Function> decode_functions(std::string_view records, const Encoding& encoding,
                                       const PointerBase& base);

}  // namespace profpipe::instr::raw

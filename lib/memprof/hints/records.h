// The hint and hint-sweep records.
#pragma once

#include <optional>

#include "memprof/hints/report.h"
#include "stream/reader.h"

namespace profpipe::memprof {

/// Writes one hint record for each context, followed by the sweep if the options ask for it.
void write_hint_records(const Report& report, stream::Writer& writer);

struct HintRecord {
  Hint hint;
  uint64_t site = 0;
  uint32_t site_frames = 0;
  uint64_t ordinal = 0;
  std::optional<uint64_t> site_bytes;  // As in a Decision. Older streams lack these two.
  uint64_t site_cold_bytes = 0;
  uint32_t threshold = kOff;
  bool is_exact = false;
  Stack stack;
};

/// Returns false for a record of another kind. File names in `hint` point into the record.
bool read_record(const stream::Record& record, names::Interner& names, HintRecord& hint);

/// The threshold of a hint-sweep record, if it is the recommended one.
std::optional<uint32_t> recommended_threshold(const stream::Record& record);

}  // namespace profpipe::memprof

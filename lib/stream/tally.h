#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "io/error.h"
#include "stream/writer.h"

namespace profpipe::stream {

/// Counts of records by the values of some fields: one table of a summary.
struct Tally {
  std::string of;                   // "remarks"
  std::vector<std::string> fields;  // {"pass", "name"}
  bool is_open_ended = false;       // It can have any number of rows, so only the top ones show.
  std::map<std::vector<std::string>, uint64_t> counts = {};
};

/// Tables for a person, the largest counts first, with functions demangled.
std::string format_tallies(const std::vector<Tally>& tallies, size_t top, const Warn& warn);

/// The same rows as summary records.
void write_tallies(const std::vector<Tally>& tallies, size_t top, Writer& writer);

}  // namespace profpipe::stream

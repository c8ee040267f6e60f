// The tables of a summary.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "kind/cutoffs.h"
#include "stream/writer.h"
#include "support/error.h"

namespace profpipe::kind {

/// A whole, split by the values of some fields.
struct Tally {
  std::string of;                   // "remarks"
  std::vector<std::string> fields;  // {"pass", "name"}
  bool is_open_ended = false;       // It can have any number of rows, so only the top ones show.
  std::map<std::vector<std::string>, uint64_t> counts = {};

  /// Saturates.
  void add(std::vector<std::string> values, uint64_t count = 1);
};

/// Numbers that are parts of no whole, in their own order.
struct Figures {
  std::string of;
  std::string by;
  std::vector<std::string> columns;  // The first is "count".
  std::vector<std::pair<std::string, std::vector<uint64_t>>> rows = {};
};

/// The table of a profile's cutoffs. `of` says what has the counts, such as "lines".
Figures cutoff_table(std::string of, const std::vector<Cutoff>& cutoffs);

using Table = std::variant<Tally, Figures>;

/// For a person: a tally's largest counts first, with functions demangled.
std::string format_tables(const std::vector<Table>& tables, size_t top, const Warn& warn);

/// The same rows as summary records.
void write_tables(const std::vector<Table>& tables, size_t top, stream::Writer& writer);

}  // namespace profpipe::kind

#include "stream/tally.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <iomanip>

#include "names/demangler.h"

namespace profpipe::stream {
namespace {

using Row = std::pair<std::vector<std::string>, uint64_t>;

std::vector<Row> rows_of(const Tally& tally, size_t top) {
  std::vector<Row> rows(tally.counts.begin(), tally.counts.end());
  std::ranges::stable_sort(rows, std::greater(), &Row::second);
  if (tally.is_open_ended && rows.size() > top) rows.resize(top);
  return rows;
}

}  // namespace

std::string format_tallies(const std::vector<Tally>& tallies, size_t top, const Warn& warn) {
  names::Demangler demangler({names::Style::kShort, ""}, warn);
  std::ostringstream text;
  for (const Tally& tally : tallies) {
    uint64_t total = 0;
    for (const auto& [values, count] : tally.counts) total += count;
    if (total == 0 && &tally != &tallies.front()) continue;
    std::vector<Row> rows = rows_of(tally, top);
    text << (&tally == &tallies.front() ? "" : "\n") << total << " " << tally.of << ", by "
         << llvm::join(tally.fields, " and ");
    if (rows.size() < tally.counts.size())
      text << " (top " << rows.size() << " of " << tally.counts.size() << ")";
    text << "\n";
    for (auto& [values, count] : rows) {
      for (size_t i = 0; i < values.size(); ++i) {
        values[i] =
            values[i].empty()
                ? "(none)"
                : printable(tally.fields[i] == "function" ? demangler(values[i]) : values[i]);
      }
      text << std::setw(10) << count << std::setw(7) << std::fixed << std::setprecision(1)
           << 100 * static_cast<double>(count) / static_cast<double>(total) << "%  "
           << llvm::join(values, "/") << "\n";
    }
  }
  return text.str();
}

void write_tallies(const std::vector<Tally>& tallies, size_t top, Writer& writer) {
  for (const Tally& tally : tallies) {
    for (const Row& row : rows_of(tally, top)) {
      writer.record("summary", [&](JsonWriter& json) {
        json.key("of").string(tally.of);
        json.key("by").string(tally.fields.back());
        for (size_t i = 0; i < row.first.size(); ++i)
          json.key(tally.fields[i] == "kind" ? "record" : tally.fields[i]).string(row.first[i]);
        json.key("count").number(row.second);
      });
    }
  }
}

}  // namespace profpipe::stream

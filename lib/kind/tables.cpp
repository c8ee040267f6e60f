#include "kind/tables.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <iomanip>

#include "names/demangle/demangler.h"
#include "support/text.h"

namespace profpipe::kind {
namespace {

using Row = std::pair<std::vector<std::string>, uint64_t>;

std::vector<Row> rows_of(const Tally& tally, size_t top) {
  std::vector<Row> rows(tally.counts.begin(), tally.counts.end());
  std::ranges::stable_sort(rows, std::greater(), &Row::second);
  if (tally.is_open_ended && rows.size() > top) rows.resize(top);
  return rows;
}

void format(const Tally& tally, size_t top, names::Demangler& demangler, std::ostream& text) {
  uint64_t total = 0;
  for (const auto& [values, count] : tally.counts) total = llvm::SaturatingAdd(total, count);
  std::vector<Row> rows = rows_of(tally, top);
  text << total << " " << tally.of << ", by " << llvm::join(tally.fields, " and ");
  if (rows.size() < tally.counts.size())
    text << " (top " << rows.size() << " of " << tally.counts.size() << ")";
  text << "\n";
  const int width = std::max(10, static_cast<int>(std::to_string(total).size()));
  for (auto& [values, count] : rows) {
    for (size_t i = 0; i < values.size(); ++i) {
      values[i] = values[i].empty()
                      ? "(none)"
                      : printable(tally.fields[i] == "function" ? demangler(values[i]) : values[i]);
    }
    text << std::setw(width) << count << std::setw(8) << percent(count, total) << "  "
         << llvm::join(values, "/") << "\n";
  }
}

void format(const Figures& figures, std::ostream& text) {
  constexpr int kWidth = 14;
  text << figures.of << ", by " << figures.by << "\n";
  if (figures.columns.size() > 1) {
    for (const std::string& column : figures.columns) text << std::setw(kWidth) << column << " ";
    text << " " << figures.by << "\n";
  }
  for (const auto& [label, numbers] : figures.rows) {
    for (const uint64_t number : numbers) text << std::setw(kWidth) << number << " ";
    text << " " << label << "\n";
  }
}

void write(const Tally& tally, size_t top, stream::Writer& writer) {
  for (const Row& row : rows_of(tally, top)) {
    writer.record("summary", [&](stream::JsonWriter& json) {
      json.key("of").string(tally.of);
      json.key("by").string(tally.fields.back());
      for (size_t i = 0; i < row.first.size(); ++i) {
        const std::string& field = tally.fields[i];
        const bool is_guid = field == "function" && parse_number(row.first[i]);
        json.key(field == "kind" ? "record" : is_guid ? "guid" : field).string(row.first[i]);
      }
      json.key("count").number(row.second);
    });
  }
}

void write(const Figures& figures, stream::Writer& writer) {
  for (const auto& row : figures.rows) {
    writer.record("summary", [&](stream::JsonWriter& json) {
      json.key("of").string(figures.of);
      json.key("by").string(figures.by);
      json.key(figures.by).string(row.first);
      for (size_t i = 0; i < row.second.size(); ++i)
        json.key(figures.columns[i]).number(row.second[i]);
    });
  }
}

}  // namespace

void Tally::add(std::vector<std::string> values, uint64_t count) {
  uint64_t& sum = counts[std::move(values)];
  sum = llvm::SaturatingAdd(sum, count);
}

Figures cutoff_table(std::string of, const std::vector<Cutoff>& cutoffs) {
  Figures table{std::move(of), "cutoff", {"count", "min_count"}};
  for (const Cutoff& cutoff : cutoffs)
    table.rows.push_back({concat(cutoff.share / 1e4, "%"), {cutoff.counts, cutoff.min_count}});
  return table;
}

std::string format_tables(const std::vector<Table>& tables, size_t top, const Warn& warn) {
  names::Demangler demangler({names::Style::kShort, ""}, warn);
  std::ostringstream text;
  for (const Table& table : tables) {
    const auto* tally = std::get_if<Tally>(&table);
    if (&table != &tables.front()) {
      if (tally != nullptr && tally->counts.empty()) continue;
      text << "\n";
    }
    if (tally != nullptr) {
      format(*tally, top, demangler, text);
    } else {
      format(std::get<Figures>(table), text);
    }
  }
  return text.str();
}

void write_tables(const std::vector<Table>& tables, size_t top, stream::Writer& writer) {
  for (const Table& table : tables) {
    if (const auto* tally = std::get_if<Tally>(&table)) {
      write(*tally, top, writer);
    } else {
      write(std::get<Figures>(table), writer);
    }
  }
}

}  // namespace profpipe::kind

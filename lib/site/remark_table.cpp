#include "site/remark_table.h"

#include <map>

#include "support/text.h"

namespace profpipe::site {
namespace {

using remarks::Remark;
using stream::JsonWriter;

/// Adds the JSON list that `fill` writes to `table` unless it is there, and returns its index.
uint32_t add_row(names::StringTable& table, const auto& fill) {
  thread_local stream::Buffer row;
  row.clear();
  JsonWriter json(row);
  json.begin_array();
  fill(json);
  json.end_array();
  return table.add(row.str()).number;
}

/// Writes one row per line, so that grep on the file prints only the matching rows.
void write_rows(JsonWriter& json, const names::StringTable& table) {
  json.begin_array();
  for (uint32_t i = 0; i < table.size(); ++i) json.new_line().raw(table[i]);
  json.end_array();
}

class Table {
 public:
  explicit Table(Catalog& catalog) : catalog_(catalog) {}

  void add(const Remark& remark);
  void write(JsonWriter& json);

 private:
  int64_t add_file(const std::optional<remarks::SourceLocation>& location) {
    return location ? catalog_.add_file(location->file) : -1;
  }
  uint32_t add_message(const Remark& remark);

  Catalog& catalog_;

  // Each string in these tables is a row in JSON.
  names::StringTable topics_;
  names::StringTable pieces_;
  names::StringTable messages_;
  stream::Buffer numbers_{"JSON.parse(`["};
  JsonWriter rows_{numbers_};
};

void Table::add(const Remark& remark) {
  const int64_t file = add_file(remark.location);
  if (file >= 0) catalog_.files()[file].has_remarks = true;
  const remarks::SourceLocation location = remark.location.value_or(remarks::SourceLocation());
  rows_.new_line().number(add_row(topics_, [&](JsonWriter& row) {
    row.string(word_for(remark.type, remarks::kTypeNames));
    row.string(remark.pass);
    row.string(remark.name);
    row.string(word_for(remark.change, remarks::kChangeNames));
  }));
  rows_.number(catalog_.add_function(remark.function, remark.demangled));
  rows_.number(file);
  rows_.number(location.line);
  rows_.number(location.column);
  if (remark.hotness) {
    rows_.number(*remark.hotness);
  } else {
    rows_.number(-1);
  }
  rows_.number(add_message(remark));
}

/// A piece is [text], or [text or function, key, file, line].
uint32_t Table::add_message(const Remark& remark) {
  llvm::SmallVector<uint32_t> pieces;
  llvm::SmallString<256> text;
  const auto end_text = [&] {
    if (!text.empty())
      pieces.push_back(add_row(pieces_, [&](JsonWriter& row) { row.string(text.str()); }));
    text.clear();
  };
  for (const remarks::Argument& argument : remark.arguments) {
    const bool is_symbol = argument.is_symbol();
    if (!is_symbol && !argument.location) {
      text += argument.value;
      continue;
    }
    end_text();
    pieces.push_back(add_row(pieces_, [&](JsonWriter& row) {
      if (is_symbol) {
        row.number(catalog_.add_function(argument.value, argument.demangled));
      } else {
        row.string(argument.value);
      }
      row.string(argument.key);
      row.number(add_file(argument.location));
      row.number(argument.location ? argument.location->line : 0);
    }));
  }
  end_text();
  return add_row(messages_, [&](JsonWriter& row) {
    for (const uint32_t piece : pieces) row.number(piece);
  });
}

void Table::write(JsonWriter& json) {
  write_rows(json.key("topics"), topics_);
  write_rows(json.key("pieces"), pieces_);
  // These are only numbers, which a browser parses several times faster as JSON than as script.
  stream::Buffer messages{"JSON.parse(`"};
  JsonWriter rows(messages);
  write_rows(rows, messages_);
  json.key("messages").raw((messages += "`)").str());
  json.key("remarks").raw((numbers_ += "]`)").str());
}

/// Links missed optimizations to the analysis remarks that explain them, by remark index.
class Reasons {
 public:
  void add(const Remark& remark) {
    const size_t own = count_++;
    if (remark.is_analysis() && remark.pass != "asm-printer")
      analyses_.insert({{remark.function, {remark.name, remark.location}}, own});
    const Loop loop(remark.function, remark.location);
    if (!remark.reasons.empty()) explained_.emplace(loop, remark.reasons);
    if (!remark.reasons.empty() || remark.type == remarks::Type::kFailure)
      verdicts_.push_back({own, loop, remark.reasons});
  }

  /// Each row is the index of a missed optimization followed by the indexes of its reasons.
  void write(JsonWriter& json) {
    json.begin_array();
    for (const auto& [number, loop, own] : verdicts_) {
      // A loop with a pragma is reported twice, and the second remark shares the first one's
      // reasons.
      const std::vector<remarks::Reason>& reasons = own.empty() ? explained_[loop] : own;
      if (reasons.empty()) continue;
      json.new_line().begin_array();
      json.number(number);
      for (const remarks::Reason& reason : reasons) {
        for (auto [at, end] = analyses_.equal_range({loop.first, reason}); at != end; ++at)
          json.number(at->second);
      }
      json.end_array();
    }
    json.end_array();
  }

 private:
  using Loop = std::pair<std::string_view, std::optional<remarks::SourceLocation>>;

  struct Verdict {
    size_t number;
    Loop loop;
    std::vector<remarks::Reason> reasons;
  };

  size_t count_ = 0;
  std::multimap<std::pair<std::string_view, remarks::Reason>, size_t> analyses_;
  std::map<Loop, std::vector<remarks::Reason>> explained_;
  std::vector<Verdict> verdicts_;
};

/// Sets the hotness of a remark that has none to the sample count of its line. Returns whether it
/// did.
bool rank_by_samples(Remark& remark, Heat& heat) {
  if (heat.empty() || remark.hotness || !remark.location || remark.location->line == 0)
    return false;
  const Heat::Lines& lines = heat[remark.location->file];
  if (const auto line = lines.find(remark.location->line); line != lines.end())
    remark.hotness = line->second;
  return remark.hotness.has_value();
}

}  // namespace

void write_remarks(const remarks::Set& set, Heat& heat, Catalog& catalog, JsonWriter& json) {
  Table table(catalog);
  Reasons reasons;
  size_t ranked = 0;
  set.for_each([&](Remark& remark) {
    ranked += rank_by_samples(remark, heat) ? 1 : 0;
    table.add(remark);
    reasons.add(remark);
  });
  json.key("rankedBySamples").number(ranked);
  table.write(json);
  reasons.write(json.key("reasons"));
}

}  // namespace profpipe::site

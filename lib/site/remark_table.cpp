#include "site/remark_table.h"

#include <map>
#include <tuple>

#include "io/text.h"

namespace profpipe::site {
namespace {

using remarks::Remark;
using stream::JsonWriter;

/// The number of the row that `fill` writes, as a JSON list.
uint32_t add_row(names::StringTable& table, const auto& fill) {
  thread_local stream::Buffer row;
  row.clear();
  JsonWriter json(row);
  json.begin_array();
  fill(json);
  json.end_array();
  return table.add(row.str()).number;
}

/// One row a line, so that grep shows no more than it found.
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
  int64_t add_file(const std::optional<remarks::Place>& place) {
    return place ? catalog_.add_file(place->file) : -1;
  }
  uint32_t add_message(const Remark& remark);

  Catalog& catalog_;

  // The rows of these are JSON.
  names::StringTable topics_;
  names::StringTable pieces_;
  names::StringTable messages_;
  stream::Buffer numbers_;
  JsonWriter rows_{numbers_};
};

void Table::add(const Remark& remark) {
  const int64_t file = add_file(remark.place);
  if (file >= 0) catalog_.files()[file].has_remarks = true;
  const remarks::Place place = remark.place.value_or(remarks::Place());
  rows_.new_line().number(add_row(topics_, [&](JsonWriter& row) {
    row.string(word_for(remark.type, remarks::kTypeNames));
    row.string(remark.pass);
    row.string(remark.name);
    row.string(word_for(remark.change, remarks::kChangeNames));
  }));
  rows_.number(catalog_.add_function(remark.function, remark.demangled));
  rows_.number(file);
  rows_.number(place.line);
  rows_.number(place.column);
  remark.hotness ? rows_.number(*remark.hotness) : rows_.number(-1);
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
    if (!is_symbol && !argument.place) {
      text += argument.value;
      continue;
    }
    end_text();
    pieces.push_back(add_row(pieces_, [&](JsonWriter& row) {
      is_symbol ? row.number(catalog_.add_function(argument.value, argument.demangled))
                : row.string(argument.value);
      row.string(argument.key);
      row.number(add_file(argument.place));
      row.number(argument.place ? argument.place->line : 0);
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
  stream::Buffer messages;
  JsonWriter rows(messages);
  write_rows(rows, messages_);
  json.key("messages").raw(concat("JSON.parse(`", std::string(messages), "`)"));
  json.key("remarks").raw(concat("JSON.parse(`[", std::string(numbers_), "]`)"));
}

/// A row is a verdict and then its reasons, as places among the remarks.
void write_reasons(const std::vector<Remark>& remarks, JsonWriter& json) {
  std::multimap<std::pair<std::string_view, remarks::Reason>, size_t> analyses;
  // A loop with a pragma fails twice: the second verdict has the first one's reasons.
  std::map<std::pair<std::string_view, std::optional<remarks::Place>>, const Remark*> explained;
  for (size_t i = 0; i < remarks.size(); ++i) {
    const Remark& remark = remarks[i];
    if (remark.is_analysis() && remark.pass != "asm-printer")
      analyses.insert({{remark.function, {remark.name, remark.place}}, i});
    if (!remark.reasons.empty())
      explained.emplace(std::pair(remark.function, remark.place), &remark);
  }
  json.begin_array();
  for (size_t i = 0; i < remarks.size(); ++i) {
    const Remark* verdict = &remarks[i];
    if (verdict->type == remarks::Type::kFailure && verdict->reasons.empty()) {
      if (const auto twin = explained.find({verdict->function, verdict->place});
          twin != explained.end())
        verdict = twin->second;
    }
    if (verdict->reasons.empty()) continue;
    json.new_line().begin_array();
    json.number(i);
    for (const remarks::Reason& reason : verdict->reasons) {
      for (auto [at, end] = analyses.equal_range({verdict->function, reason}); at != end; ++at)
        json.number(at->second);
    }
    json.end_array();
  }
  json.end_array();
}

}  // namespace

void write_remarks(const std::vector<Remark>& remarks, Catalog& catalog, JsonWriter& json) {
  Table table(catalog);
  for (const Remark& remark : remarks) table.add(remark);
  table.write(json);
  write_reasons(remarks, json.key("reasons"));
}

}  // namespace profpipe::site

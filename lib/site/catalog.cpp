#include "site/catalog.h"

#include <tuple>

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

}  // namespace

Catalog::Catalog(const std::vector<Remark>& remarks, const SourceOptions& sources)
    : remarks_(remarks) {
  JsonWriter json(rows_);
  json.begin_array();
  for (const Remark& remark : remarks) {
    const int64_t file = add_file(remark.place);
    if (file >= 0) files_[file].has_remarks = true;
    const uint32_t topic = add_row(topics_, [&](JsonWriter& row) {
      row.string(remarks::kTypeNames[static_cast<size_t>(remark.type)]);
      row.string(remark.pass);
      row.string(remark.name);
      row.string(remarks::kChangeNames[static_cast<size_t>(remark.change)]);
    });
    const remarks::Place place = remark.place.value_or(remarks::Place());
    json.new_line().number(topic);
    json.number(add_function(remark.function, remark.demangled));
    json.number(file);
    json.number(place.line);
    json.number(place.column);
    remark.hotness ? json.number(*remark.hotness) : json.number(-1);
    json.number(add_message(remark));
  }
  json.end_array();
  for (File& file : files_) file.source = find_source(file.path, sources);
}

int64_t Catalog::add_file(const std::optional<remarks::Place>& place) {
  if (!place || place->file.empty()) return -1;
  const names::StringTable::Added added = paths_.add(place->file);
  if (added.is_new) files_.push_back({std::string(place->file), std::nullopt});
  return added.number;
}

uint32_t Catalog::add_function(std::string_view name, std::string_view demangled) {
  const names::StringTable::Added added = functions_.add(name);
  if (added.is_new) demangled_.push_back(demangled);
  return added.number;
}

/// A piece is [text], or [text or function, key, file, line].
uint32_t Catalog::add_message(const Remark& remark) {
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
      is_symbol ? row.number(add_function(argument.value, argument.demangled))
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

/// A row is [short name, full name, linker's name].
void Catalog::write_functions(JsonWriter& json, const names::DemangleOptions& demangling,
                              const Warn& warn) const {
  FewWarnings warnings(warn);
  names::Demangler chosen(demangling, std::ref(warnings));
  names::Demangler shortening({names::Style::kShort, ""}, [](const std::string&) {});
  for (uint32_t i = 0; i < functions_.size(); ++i) chosen.want(functions_[i]);
  json.begin_array();
  for (uint32_t i = 0; i < functions_.size(); ++i) {
    const std::string_view name = functions_[i];
    const std::string_view ours = chosen(name);
    const std::string_view full =
        chosen.is_outside() || demangled_[i].empty() ? ours : demangled_[i];
    json.new_line().begin_array();
    json.string(chosen.is_outside() || full != ours ? names::shortened(full)
                                                    : std::string(shortening(name)));
    json.string(full);
    json.string(name);
    json.end_array();
  }
  json.end_array();
  warnings.finish("names stay mangled");
}

/// A row is a verdict and then its reasons, as places among the remarks.
void Catalog::write_reasons(JsonWriter& json) const {
  std::multimap<std::pair<std::string_view, remarks::Reason>, size_t> analyses;
  // A loop with a pragma fails twice: the second verdict has the first one's reasons.
  std::map<std::pair<std::string_view, std::optional<remarks::Place>>, const Remark*> explained;
  for (size_t i = 0; i < remarks_.size(); ++i) {
    const Remark& remark = remarks_[i];
    if (remark.is_analysis() && remark.pass != "asm-printer")
      analyses.insert({{remark.function, {remark.name, remark.place}}, i});
    if (!remark.reasons.empty())
      explained.emplace(std::pair(remark.function, remark.place), &remark);
  }
  json.begin_array();
  for (size_t i = 0; i < remarks_.size(); ++i) {
    const Remark* verdict = &remarks_[i];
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

std::string Catalog::script(const names::DemangleOptions& demangling, const Warn& warn) const {
  stream::Buffer text("const PROFPIPE = ");
  JsonWriter json(text);
  json.begin_object();
  json.key("files").begin_array();
  for (const File& file : files_) {
    json.new_line().begin_array();
    json.string(file.path);
    json.string(file.has_page() ? page_name(file.path) : "");
    json.boolean(file.source.has_value());
    json.boolean(is_system_path(file.path));
    json.end_array();
  }
  json.end_array();
  write_functions(json.key("functions"), demangling, warn);
  write_rows(json.key("topics"), topics_);
  write_rows(json.key("pieces"), pieces_);
  // These are only numbers, which a browser parses several times faster as JSON than as script.
  stream::Buffer messages;
  JsonWriter rows(messages);
  write_rows(rows, messages_);
  json.key("messages").raw(concat("JSON.parse(`", std::string(messages), "`)"));
  json.key("remarks").raw(concat("JSON.parse(`", std::string(rows_), "`)"));
  write_reasons(json.key("reasons"));
  json.end_object();
  return std::string(text += ";\n");
}

}  // namespace profpipe::site

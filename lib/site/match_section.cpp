#include "site/match_section.h"

#include <algorithm>

#include "site/fields.h"

namespace profpipe::site {
namespace {

using stream::JsonWriter;
using stream::Value;

void for_each_element(Value fields, std::string_view key, const auto& visit) {
  const std::optional<Value> list = fields.find(key);
  if (!list) return;
  for (const Value element : list->elements()) visit(element);
}

/// Adds the member `fn`, and `guid` if a line of a --renames file could not hold the name itself.
void write_name(const std::string& function, Report& report, Page& page) {
  page.json().key("fn").number(page.function(report.catalog.add_function(function, "")));
  const auto is_plain = [](unsigned char c) { return c > ' ' && c < 0x80 && c != '!' && c != '#'; };
  if (!std::ranges::all_of(function, is_plain))
    page.json().key("guid").hash(names::guid_of(function));
}

}  // namespace

MatchSection::Candidate MatchSection::read_candidate(std::string function, Value fields) {
  Candidate candidate{std::move(function), text_field(fields, "tier")};
  if (const auto confidence = fields.find("confidence"))
    candidate.confidence = real_number(*confidence);
  if (const auto evidence = fields.find("evidence")) {
    for (const auto [aspect, similarity] : evidence->members()) {
      if (!similarity.is_null()) candidate.evidence.emplace(aspect, real_number(similarity));
    }
  }
  candidate.file = text_field(fields, "file");
  if (const auto line = fields.find("line")) candidate.line = line->number();
  return candidate;
}

void MatchSection::read(const stream::Record& record) {
  const std::string_view kind = record.kind();
  if (kind != "rename" && kind != "ambiguous" && kind != "unmatched") return;
  const Value fields = record.fields();
  const bool is_rename = kind == "rename";
  Row row{std::string(kind),
          is_rename ? std::string(fields.require("from").string()) : function_label(fields)};
  if (const auto samples = fields.find("samples")) row.samples = samples->count();
  if (is_rename) row.chosen = read_candidate(std::string(fields.require("to").string()), fields);
  for_each_element(fields, is_rename ? "rivals" : "candidates", [&](Value rival) {
    row.rivals.push_back(read_candidate(function_label(rival), rival));
  });
  for_each_element(fields, "substitutions",
                   [&](Value rule) { row.substitutions.emplace_back(rule.string()); });
  for_each_element(fields, "contenders",
                   [&](Value other) { row.contenders.push_back(function_label(other)); });
  rows_.insert(std::move(row));
}

void MatchSection::write_candidate(const Candidate& candidate, Report& report, Page& page) {
  JsonWriter& json = page.json();
  json.begin_object();
  write_name(candidate.function, report, page);
  json.key("place");
  page.write_place(candidate.file.empty()
                       ? report.definition_of(guid_of_label(candidate.function))
                       : Place{report.catalog.add_file(candidate.file), candidate.line});
  json.key("tier").string(candidate.tier);
  if (candidate.confidence) json.key("confidence").raw(concat(*candidate.confidence));
  json.key("evidence").begin_array();
  for (const auto& [aspect, similarity] : candidate.evidence) {
    json.begin_array();
    json.string(aspect);
    json.raw(concat(similarity));
    json.end_array();
  }
  json.end_array();
  json.end_object();
}

void MatchSection::write_row(const Row& row, Report& report, Page& page) {
  JsonWriter& json = page.json();
  json.new_line().begin_object();
  json.key("kind").string(row.kind);
  write_name(row.function, report, page);
  write_exact(json.key("samples"), row.samples);
  if (row.chosen) {
    json.key("chosen");
    write_candidate(*row.chosen, report, page);
  }
  json.key("rivals").begin_array();
  for (const Candidate& rival : row.rivals) write_candidate(rival, report, page);
  json.end_array();
  json.key("substitutions").begin_array();
  for (const std::string& rule : row.substitutions) json.string(rule);
  json.end_array();
  json.key("contenders").begin_array();
  for (const std::string& other : row.contenders)
    json.number(page.function(report.catalog.add_function(other, "")));
  json.end_array();
  json.end_object();
}

void MatchSection::write(Report& report, Page& page) {
  page.json().key("rows").begin_array();
  for (const Row& row : rows_) write_row(row, report, page);
  page.json().end_array();
}

}  // namespace profpipe::site

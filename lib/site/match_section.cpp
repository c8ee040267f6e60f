#include "site/match_section.h"

#include <algorithm>

namespace profpipe::site {
namespace {

using stream::Value;

std::string label_of(Value fields) {
  const std::optional<Value> function = fields.find("function");
  return std::string((function ? *function : fields.require("guid")).string());
}

}  // namespace

void MatchSection::read(const stream::Record& record) {
  const std::string_view kind = record.kind();
  if (kind != "rename" && kind != "ambiguous" && kind != "unmatched") return;
  const Value fields = record.fields();
  const std::optional<Value> samples = fields.find("samples");
  Row row{samples ? samples->count() : 0, std::string(kind), "", "", {}};
  if (kind == "rename") {
    row.function = fields.require("from").string();
    row.others.emplace_back(fields.require("to").string());
    if (const auto tier = fields.find("tier")) row.why = tier->string();
    if (const auto rules = fields.find("substitutions")) {
      for (const Value rule : rules->elements()) row.why += concat("; ", rule.string());
    }
  } else {
    row.function = label_of(fields);
    if (const auto candidates = fields.find("candidates")) {
      for (const Value candidate : candidates->elements())
        row.others.push_back(label_of(candidate));
    }
  }
  rows_.push_back(std::move(row));
}

void MatchSection::write(Catalog& catalog, stream::JsonWriter& json) {
  std::ranges::sort(rows_);
  std::ranges::stable_sort(rows_, std::greater(), &Row::samples);
  json.key("rows").begin_array();
  for (const Row& row : rows_) {
    json.new_line().begin_array();
    json.string(row.kind);
    json.number(row.samples);
    json.string(row.why);
    json.number(catalog.add_function(row.function, ""));
    for (const std::string& other : row.others) json.number(catalog.add_function(other, ""));
    json.end_array();
  }
  json.end_array();
}

}  // namespace profpipe::site

#include "survey/summary.h"

#include "kinds/kinds.h"

namespace profpipe::survey {
namespace {

using stream::Value;

/// The value of a field as a row's label. A list stands for its first element, and a record with a
/// stack stands for the function at the top of that stack.
std::string label_of(Value fields, std::string_view key) {
  std::optional<Value> value = fields.find(key);
  if (!value && key == "function")
    value = fields.find("guid") ? fields.find("guid") : fields.find("frames");
  if (!value) return "";
  if (value->is_string() || value->is_number()) return std::string(value->token().text);
  for (const Value first : value->elements())
    return first.is_string() ? std::string(first.string()) : label_of(first, key);
  return "";
}

/// Fills one of the tables that a kind describes by its fields.
class FieldSummarizer : public kind::Summarizer {
 public:
  FieldSummarizer(std::string_view kind, const kind::FieldTally& rule)
      : kind_(kind),
        rule_(rule),
        tally_{std::string(rule.of),
               {std::string(rule.by)},
               rule.by == "function" || rule.by == "module"} {}

  void read(const stream::Record& record) override {
    if (record.kind() != kind_) return;
    tally_.add({label_of(record.fields(), rule_.by)},
               rule_.weight.empty() ? 1 : record.fields().require(rule_.weight).count());
  }

  void finish(kind::Summary& summary, const Warn& /*warn*/) override {
    summary.tables.emplace_back(std::move(tally_));
  }

 private:
  std::string_view kind_;
  kind::FieldTally rule_;
  kind::Tally tally_;
};

}  // namespace

std::vector<kind::Table> summarize(const std::vector<std::string>& paths, unsigned threads,
                                   const Warn& warn) {
  std::vector<std::unique_ptr<kind::Summarizer>> summarizers;
  for (const kinds::Kind& kind : kinds::all_kinds()) {
    if (kind.make_summarizer != nullptr) summarizers.push_back(kind.make_summarizer());
    for (const kind::FieldTally& rule : kind.tallies)
      summarizers.push_back(std::make_unique<FieldSummarizer>(kind.name, rule));
  }

  kind::Tally records{"records", {"kind"}};
  stream::for_each_record(paths, threads, [&](const stream::Record& record) {
    records.add({std::string(record.kind())});
    for (const auto& summarizer : summarizers) summarizer->read(record);
  });

  kind::Summary summary;
  for (const auto& summarizer : summarizers) summarizer->finish(summary, warn);
  std::vector<kind::Table> tables = {records};
  for (auto* part : {&summary.leading, &summary.tables, &summary.trailing})
    std::ranges::move(*part, std::back_inserter(tables));
  return tables;
}

}  // namespace profpipe::survey

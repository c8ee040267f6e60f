#include "site/profiles/change_section.h"

#include "site/fields.h"

namespace profpipe::site {

void ChangeSection::read(const stream::Record& record) {
  std::string_view kind = record.kind();
  const bool has_samples = consume(kind, "sample-");
  if ((!has_samples && !consume(kind, "instr-")) || (kind != "overlap" && kind != "change")) return;
  const stream::Value fields = record.fields();
  const std::optional<stream::Value> second_round = fields.find("context_sensitive");
  Comparison& comparison =
      comparisons_[has_samples                               ? "samples"
                   : second_round && second_round->boolean() ? "context-sensitive counts"
                                                             : "counts"];
  const uint64_t before = fields.require("old").count();
  const uint64_t after = fields.require("new").count();
  if (kind == "overlap") {
    comparison.overlap = {before, after, real_number(fields.require("overlap"))};
  } else {
    comparison.changes.insert({function_label(fields), text_field(fields, "demangled"),
                               text_field(fields, "file"), before, after,
                               real_number(fields.require("gain"))});
  }
}

/// A change is [function, definition, file, old count, new count, gain].
void ChangeSection::write(Report& report, Page& page) {
  stream::JsonWriter& json = page.json();
  json.key("comparisons").begin_array();
  for (const auto& [counted, comparison] : comparisons_) {
    json.begin_object();
    json.key("unit").string(counted);
    if (comparison.overlap) {
      write_exact(json.key("before"), comparison.overlap->before);
      write_exact(json.key("after"), comparison.overlap->after);
      json.key("overlap").raw(concat(comparison.overlap->percent));
    }
    json.key("changes").begin_array();
    for (const Change& change : comparison.changes) {
      json.new_line().begin_array();
      json.number(page.function(report.catalog.add_function(change.function, change.demangled)));
      page.write_place(report.definition_of(guid_of_label(change.function)));
      json.string(change.file);
      write_exact(json, change.before);
      write_exact(json, change.after);
      json.raw(concat(change.gain));
      json.end_array();
    }
    json.end_array();
    json.end_object();
  }
  json.end_array();
}

}  // namespace profpipe::site

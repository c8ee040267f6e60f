#include "site/variant_section.h"

#include <llvm/ADT/StringExtras.h>

#include "audit/records.h"

namespace profpipe::site {
namespace {

std::string describe_versions(const audit::Finding& finding) {
  std::string text;
  for (const audit::Variant& variant : finding.variants)
    text += concat(variant.body.unwinding, " ", llvm::join(variant.modules, " "), "\n");
  for (const auto& version : finding.conflict)
    text += concat(describe(version, finding), " ", version.source, "\n");
  return text;
}

/// A variant is [description, modules, definitions].
void write_variant(const audit::Variant& variant, Catalog& catalog, Page& page) {
  stream::JsonWriter& json = page.json();
  json.begin_array();
  json.string(describe(variant));
  json.begin_array();
  for (const std::string& module : variant.modules) json.string(module);
  json.end_array();
  std::set<Place> places;
  for (const auto& [file, line] : variant.definitions)
    places.insert({catalog.add_file(file), line});
  json.begin_array();
  for (const Place place : places) page.write_place(place);
  json.end_array();
  json.end_array();
}

}  // namespace

void VariantSection::read(const stream::Record& record) {
  audit::Finding finding;
  if (!audit::read_record(record, finding)) return;
  const std::tuple key(finding.conflict.empty(), finding.function, finding.guid,
                       describe_versions(finding));
  findings_.try_emplace(key, std::move(finding));
}

void VariantSection::mark_sources(const audit::Finding& finding, Catalog& catalog) const {
  if (finding.variants.size() < 2) return;
  std::set<Place> places = {{catalog.add_file(finding.file), finding.line}};
  for (const audit::Variant& variant : finding.variants) {
    for (const auto& [file, line] : variant.definitions)
      places.insert({catalog.add_file(file), line});
  }
  const std::string text = concat(finding.variants.size(),
                                  " bodies differ in: ", llvm::join(finding.differences(), ", "));
  for (const auto& [file, line] : places) {
    if (file == kNoFile) continue;
    catalog.files()[file].marks.push_back(
        {line, 0, "Weak variants", text, concat(name(), ".html#", finding.guid)});
  }
}

void VariantSection::write(Report& report, Page& page) {
  Catalog& catalog = report.catalog;
  stream::JsonWriter& json = page.json();
  json.key("findings").begin_array();
  for (const auto& [key, finding] : findings_) {
    json.new_line().begin_object();
    json.key("id").hash(finding.guid);
    json.key("fn").number(page.function(catalog.add_function(
        finding.function.empty() ? std::to_string(finding.guid) : finding.function,
        finding.demangled)));
    json.key("place").row(page.file(catalog.add_file(finding.file)), finding.line);
    json.key("differs").string(llvm::join(finding.differences(), ", "));
    json.key("canBeInlined").boolean(finding.can_be_inlined());
    json.key("variants").begin_array();
    for (const audit::Variant& variant : finding.variants) write_variant(variant, catalog, page);
    json.end_array();
    json.key("conflict").begin_array();
    for (const auto& version : finding.conflict)
      json.row(describe(version, finding), version.source);
    json.end_array();
    json.key("advice").string(finding.advice());
    json.end_object();
    mark_sources(finding, catalog);
  }
  json.end_array();
}

}  // namespace profpipe::site

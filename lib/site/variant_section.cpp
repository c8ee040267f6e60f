#include "site/variant_section.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "audit/records.h"

namespace profpipe::site {

void VariantSection::read(const stream::Record& record) {
  if (audit::Finding finding; audit::read_record(record, finding))
    findings_.push_back(std::move(finding));
}

void VariantSection::write(Catalog& catalog, stream::JsonWriter& json) {
  std::ranges::stable_sort(findings_, {}, [](const audit::Finding& finding) {
    return std::tuple(finding.conflict.empty(), std::string_view(finding.function), finding.guid);
  });
  json.key("findings").begin_array();
  for (const audit::Finding& finding : findings_) {
    const int64_t file = catalog.add_file(finding.file);
    const std::string differences = llvm::join(finding.differences(), ", ");
    json.new_line().begin_object();
    json.key("id").hash(finding.guid);
    json.key("fn").number(catalog.add_function(
        finding.function.empty() ? std::to_string(finding.guid) : finding.function,
        finding.demangled));
    json.key("place").row(file, finding.line);
    json.key("differs").string(differences);
    json.key("canBeInlined").boolean(finding.can_be_inlined());
    json.key("variants").begin_array();
    for (const audit::Variant& variant : finding.variants)
      json.row(describe(variant), variant.modules.size(), llvm::join(variant.modules, ", "));
    json.end_array();
    json.key("conflict").begin_array();
    for (const auto& sighting : finding.conflict)
      json.row(describe(sighting, finding), sighting.source);
    json.end_array();
    json.key("advice").string(finding.advice());
    json.end_object();
    if (file < 0 || differences.empty()) continue;
    catalog.files()[file].marks.push_back(
        {finding.line, 0, "Weak variants",
         concat(finding.variants.size(), " bodies differ in: ", differences),
         concat(name(), ".html#", finding.guid)});
  }
  json.end_array();
}

}  // namespace profpipe::site

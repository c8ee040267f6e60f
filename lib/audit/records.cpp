#include "audit/records.h"

#include "symbols/records.h"

namespace profpipe::audit {
namespace {

using stream::JsonWriter;
using stream::Value;

constexpr std::string_view kKind = "weak-variants";

void write_variant(const Variant& variant, JsonWriter& json) {
  json.begin_object();
  json.key("linkage").string(variant.linkage);
  symbols::write_body(variant.body, json);
  if (variant.checksum != 0) json.key("checksum").hash(variant.checksum);
  json.key("modules").begin_array();
  for (const std::string& module : variant.modules) json.string(module);
  json.end_array();
  if (!variant.definitions.empty()) {
    json.key("definitions").begin_array();
    for (const Definition& definition : variant.definitions) {
      json.begin_object();
      json.key("file").string(definition.file);
      json.key("line").number(definition.line);
      json.end_object();
    }
    json.end_array();
  }
  json.end_object();
}

Variant read_variant(Value fields) {
  Variant variant{symbols::read_body(fields.require("body")),
                  std::string(fields.require("linkage").string())};
  if (const auto checksum = fields.find("checksum")) variant.checksum = checksum->hash();
  for (const Value module : fields.require("modules").elements())
    variant.modules.emplace_back(module.string());
  if (const auto definitions = fields.find("definitions")) {
    for (const Value definition : definitions->elements()) {
      variant.definitions.insert(
          {std::string(definition.require("file").string()), definition.require("line").number()});
    }
  }
  return variant;
}

void write_version(const ProfiledVersion& version, JsonWriter& json) {
  json.begin_object();
  if (version.counters > 0) {
    json.key("counters").number(version.counters);
  } else {
    json.key("checksum").hash(version.checksum);
  }
  if (version.hash) json.key("hash").hash(*version.hash);
  json.key("weight").number(version.weight);
  json.key("source").string(version.source);
  json.end_object();
}

ProfiledVersion read_version(Value fields) {
  const std::optional<Value> counters = fields.find("counters");
  const std::optional<Value> hash = fields.find("hash");
  return {counters ? counters->count() : 0, counters ? 0 : fields.require("checksum").hash(),
          fields.require("weight").count(), std::string(fields.require("source").string()),
          hash ? std::optional(hash->hash()) : std::nullopt};
}

}  // namespace

void write_record(const Finding& finding, stream::Writer& writer) {
  writer.record(kKind, [&](JsonWriter& json) {
    if (!finding.function.empty()) json.key("function").string(finding.function);
    if (!finding.demangled.empty()) json.key("demangled").string(finding.demangled);
    json.key("guid").hash(finding.guid);
    if (!finding.file.empty()) {
      json.key("file").string(finding.file);
      json.key("line").number(finding.line);
    }
    json.key("differs").begin_array();
    for (const std::string_view difference : finding.differences()) json.string(difference);
    json.end_array();
    json.key("inlinable").boolean(finding.can_be_inlined());
    json.key("variants").begin_array();
    for (const Variant& variant : finding.variants) write_variant(variant, json);
    json.end_array();
    json.key("conflict").begin_array();
    for (const ProfiledVersion& version : finding.conflict) write_version(version, json);
    json.end_array();
    json.key("advice").string(finding.advice());
  });
}

bool read_record(const stream::Record& record, Finding& finding) {
  if (record.kind() != kKind) return false;
  finding = {};
  for (const auto [key, value] : record.fields().members()) {
    if (value.is_null()) continue;
    if (key == "guid") finding.guid = value.hash();
    if (key == "function") finding.function = value.string();
    if (key == "demangled") finding.demangled = value.string();
    if (key == "file") finding.file = value.string();
    if (key == "line") finding.line = value.number();
    if (key == "variants") {
      for (const Value variant : value.elements())
        finding.variants.push_back(read_variant(variant));
    } else if (key == "conflict") {
      for (const Value side : value.elements()) finding.conflict.push_back(read_version(side));
    }
  }
  return true;
}

}  // namespace profpipe::audit

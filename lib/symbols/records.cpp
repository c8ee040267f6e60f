#include "symbols/records.h"

#include <algorithm>
#include <span>

#include "stream/function_field.h"

namespace profpipe::symbols {
namespace {

using stream::JsonWriter;
using stream::Value;

/// The field names of a table, which differ between source locations and probes.
struct TableKeys {
  std::string_view sites;
  std::string_view offset;
  std::string_view blocks;
};

constexpr TableKeys kLineKeys = {"locations", "offset", "blocks"};
constexpr TableKeys kProbeKeys = {"probes", "id", "probe_blocks"};

void write_location(JsonWriter& json, std::span<const Site> sites, const TableKeys& keys,
                    const names::Pool& pool) {
  const Site& site = sites.front();
  json.begin_object();
  json.key(keys.offset).number(site.offset);
  if (site.discriminator != 0) json.key("discriminator").number(site.discriminator);
  if (site.block != kNoBlock) json.key("block").number(site.block);
  if (site.shape != 0) json.key("shape").number(site.shape);
  if (site.is_light) json.key("light").boolean(true);
  if (site.is_ignored) json.key("ignored").boolean(true);
  if (site.has_only_calls) json.key("only_calls").boolean(true);
  if (site.calls_indirectly) json.key("indirect").boolean(true);
  if (site.prototype != 0) json.key("prototype").number(site.prototype);
  if (site.callee != Name::kNone) {
    json.key("calls").begin_array();
    for (const Site& call : sites) {
      json.begin_object();
      stream::write_function(json, pool, call.callee);
      json.end_object();
    }
    json.end_array();
  }
  json.end_object();
}

void write_table(JsonWriter& json, const LocationTable& locations, const TableKeys& keys,
                 const names::Pool& pool) {
  if (locations.checksum != 0) json.key("checksum").hash(locations.checksum);
  if (locations.sites.empty()) return;
  json.key(keys.sites).begin_array();
  for (auto first = locations.sites.begin(); first != locations.sites.end();) {
    const auto last =
        std::ranges::upper_bound(first, locations.sites.end(), first->key(), {}, &Site::key);
    write_location(json, {std::exchange(first, last), last}, keys, pool);
  }
  json.end_array();

  if (locations.blocks.empty()) return;
  json.key(keys.blocks).begin_array();
  for (const Block& block : locations.blocks) {
    json.begin_object();
    json.key("parent").number(block.parent == kNoBlock ? -1 : int64_t{block.parent});
    if (block.loops) json.key("loop").boolean(true);
    if (block.percent != 0) json.key("percent").number(block.percent);
    json.end_object();
  }
  json.end_array();
}

void write_calls(JsonWriter& json, const std::vector<Call>& calls, const names::Pool& pool) {
  if (calls.empty()) return;
  json.key("calls").begin_array();
  for (const Call& call : calls) {
    json.begin_object();
    json.key("offset").number(call.offset);
    json.key("column").number(call.column);
    if (call.callee != Name::kNone) stream::write_function(json, pool, call.callee);
    json.end_object();
  }
  json.end_array();
}

void read_location(Value fields, const TableKeys& keys, names::Interner& names,
                   LocationTable& locations) {
  Site site{.offset = fields.require(keys.offset).number(kMaxOffset)};
  std::optional<Value> calls;
  for (const auto [key, value] : fields.members()) {
    if (value.is_null()) continue;
    if (key == "discriminator") site.discriminator = value.number();
    if (key == "shape") site.shape = static_cast<uint16_t>(value.number(0xffff));
    if (key == "light") site.is_light = value.boolean();
    if (key == "ignored") site.is_ignored = value.boolean();
    if (key == "only_calls") site.has_only_calls = value.boolean();
    if (key == "indirect") site.calls_indirectly = value.boolean();
    if (key == "prototype") site.prototype = static_cast<uint16_t>(value.number(0xffff));
    if (key == "calls") calls = value;
    if (key == "block" && !locations.blocks.empty())
      site.block = value.number(locations.blocks.size() - 1);
  }
  if (calls) {
    for (const Value call : calls->elements()) {
      site.callee = stream::read_function(call, names);
      locations.sites.push_back(site);
    }
  }
  if (site.callee == Name::kNone) locations.sites.push_back(site);
}

}  // namespace

void write_body(const Body& body, JsonWriter& json) {
  json.key("body").begin_object();
  json.key("flow").hash(body.flow);
  json.key("calls").hash(body.calls);
  json.key("code").hash(body.code);
  json.key("unwinding").hash(body.unwinding);
  json.key("blocks").number(body.blocks);
  json.key("call_sites").number(body.call_sites);
  if (body.counters != 0) json.key("counters").number(body.counters);
  json.key("inlinable").boolean(body.can_be_inlined);
  json.end_object();
}

Body read_body(Value fields) {
  const std::optional<Value> counters = fields.find("counters");
  return {.flow = fields.require("flow").hash(),
          .calls = fields.require("calls").hash(),
          .code = fields.require("code").hash(),
          .unwinding = fields.require("unwinding").hash(),
          .blocks = fields.require("blocks").number(),
          .call_sites = fields.require("call_sites").number(),
          .counters = counters ? counters->count() : 0,
          .can_be_inlined = fields.require("inlinable").boolean()};
}

void write_symbol(const Symbol& symbol, const names::Pool& pool, stream::Writer& writer) {
  writer.record(kSymbolKind, [&](JsonWriter& json) {
    stream::write_function(json, pool, symbol.name);
    json.key("guid").hash(symbol.guid);
    json.key("linkage").string(symbol.linkage);
    json.key("module").string(symbol.module);
    if (!symbol.file.empty()) json.key("file").string(symbol.file);
    if (symbol.line != 0) json.key("line").number(symbol.line);
    if (symbol.prototype != 0) json.key("prototype").number(symbol.prototype);
    if (symbol.is_optimized) json.key("optimized").boolean(true);
    if (symbol.body) write_body(*symbol.body, json);
    write_table(json, symbol.lines, kLineKeys, pool);
    write_table(json, symbol.probes, kProbeKeys, pool);
    write_calls(json, symbol.calls, pool);
  });
}

void write_vtable(std::string_view name, std::string_view module, stream::Writer& writer) {
  writer.record(kVtableKind, [&](JsonWriter& json) {
    json.key("function").string(name);
    json.key("module").string(module);
  });
}

std::optional<std::string_view> SymbolRecord::find_string(std::string_view key) const {
  const std::optional<Value> value = fields_.find(key);
  return value ? std::optional(value->string()) : std::nullopt;
}

Name SymbolRecord::intern_name(names::Interner& names) const {
  return stream::read_function(fields_, names);
}

uint64_t SymbolRecord::guid() const {
  const std::optional<Value> value = fields_.find("guid");
  return value ? value->hash() : names::guid_of(name());
}

std::optional<uint32_t> SymbolRecord::line() const {
  const std::optional<Value> value = fields_.find("line");
  return value ? std::optional(value->number()) : std::nullopt;
}

uint16_t SymbolRecord::prototype() const {
  const std::optional<Value> value = fields_.find("prototype");
  return static_cast<uint16_t>(value ? value->number(0xffff) : 0);
}

bool SymbolRecord::is_optimized() const {
  const std::optional<Value> value = fields_.find("optimized");
  return value && value->boolean();
}

std::optional<Body> SymbolRecord::body() const {
  const std::optional<Value> value = fields_.find("body");
  return value ? std::optional(read_body(*value)) : std::nullopt;
}

uint64_t SymbolRecord::checksum() const {
  const std::optional<Value> value = fields_.find("checksum");
  return value ? value->hash() : 0;
}

std::vector<Call> SymbolRecord::calls(names::Interner& names) const {
  std::vector<Call> calls;
  if (const std::optional<Value> list = fields_.find("calls")) {
    for (const Value call : list->elements()) {
      calls.push_back({call.require("offset").number(kMaxOffset), call.require("column").number(),
                       call.find("function") ? stream::read_function(call, names) : Name::kNone});
    }
  }
  return calls;
}

LocationTable SymbolRecord::locations(bool of_probes, names::Interner& names) const {
  const TableKeys& keys = of_probes ? kProbeKeys : kLineKeys;
  LocationTable locations;
  if (of_probes) locations.checksum = checksum();
  if (const auto blocks = fields_.find(keys.blocks)) {
    for (const Value block : blocks->elements()) {
      const std::optional<Value> loop = block.find("loop");
      const std::optional<Value> percent = block.find("percent");
      locations.blocks.push_back(
          {block.require("parent").parent(locations.blocks.size()).value_or(kNoBlock),
           loop && loop->boolean(), static_cast<uint8_t>(percent ? percent->number(100) : 0)});
    }
  }
  if (const auto sites = fields_.find(keys.sites)) {
    for (const Value location : sites->elements()) read_location(location, keys, names, locations);
  }
  if (!std::ranges::is_sorted(locations.sites, {}, &Site::key))
    std::ranges::stable_sort(locations.sites, {}, &Site::key);
  return locations;
}

}  // namespace profpipe::symbols

#include "instr/records.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

#include "instr/pgo_name.h"
#include "support/text.h"

namespace profpipe::instr {
namespace {

using stream::JsonWriter;
using stream::Value;

constexpr std::string_view kFunctionKind = "instr";
constexpr std::string_view kBinaryKind = "instr-binary";
constexpr std::string_view kVtableKind = "instr-vtable";
constexpr std::string_view kTraceKind = "instr-trace";

constexpr std::array<std::string_view, 2> kLevels = {"front-end", "ir"};
constexpr std::array<std::string_view, 3> kMarks = {"", "warm", "hot"};
constexpr std::array<std::string_view, 3> kSiteKeys = {"call_targets", "memop_sizes", "vtables"};

constexpr std::array<std::pair<Flags, std::string_view>, 6> kFlagKeys = {{
    {kContextSensitive, "context_sensitive"},
    {kEntryFirst, "entry_first"},
    {kLoopEntries, "loop_entries"},
    {kByteCounters, "byte_counters"},
    {kEntryOnly, "entry_only"},
    {kTemporal, "temporal"},
}};

void write_numbers(JsonWriter& json, const auto& numbers) {
  json.begin_array();
  for (const uint64_t number : numbers) json.number(number);
  json.end_array();
}

void write_site(JsonWriter& json, std::span<const ValueCount> site, const names::Pool& pool) {
  json.begin_array();
  for (const ValueCount& value : site) {
    json.begin_object();
    if (value.kind == kMemOpSize) {
      json.key("size").number(value.value);
    } else {
      write_pgo_name(json, pool, value.value);
    }
    json.key("count").number(value.count);
    json.end_object();
  }
  json.end_array();
}

void write_function(JsonWriter& json, const Record& record, const names::Pool& pool) {
  write_pgo_name(json, pool, record.name);
  json.key("hash").hash(record.hash);
  json.key("level").string(kLevels[(record.flags & kIrLevel) != 0 ? 1 : 0]);
  for (const auto& [flag, key] : kFlagKeys) {
    if ((record.flags & flag) != 0) json.key(key).boolean(true);
  }
  if (record.mark != Mark::kNone) json.key("mark").string(word_for(record.mark, kMarks));
  if (record.is_estimated) json.key("estimated").boolean(true);
  write_numbers(json.key("counters"), record.counters);
  if (!record.bitmap.empty()) write_numbers(json.key("bitmap"), record.bitmap);
  for (const ValueKind kind : kValueKinds) {
    if (record.sites[kind] == 0) continue;
    json.key(kSiteKeys[kind]).begin_array();
    for_each_site(record, kind, [&](auto site) { write_site(json, site, pool); });
    json.end_array();
  }
}

/// Each trace stands for an equal share of the traced runs, and the first ones for the remainder.
void write_traces(const Metadata& metadata, const names::Pool& pool, stream::Writer& writer) {
  const size_t count = metadata.traces.size();
  for (size_t i = 0; i < count; ++i) {
    writer.record(kTraceKind, [&](JsonWriter& json) {
      json.key("weight").number(metadata.traces[i].weight);
      json.key("runs").number(metadata.traced_runs / count +
                              (i < metadata.traced_runs % count ? 1 : 0));
      json.key("functions").begin_array();
      for (const uint64_t guid : metadata.traces[i].functions) {
        json.begin_object();
        write_pgo_name(json, pool, guid);
        json.end_object();
      }
      json.end_array();
    });
  }
}

}  // namespace

void write_records(const Profile& profile, const names::Pool& pool, stream::Writer& writer) {
  for (const Record& record : profile.records)
    writer.record(kFunctionKind, [&](JsonWriter& json) { write_function(json, record, pool); });

  const Metadata& metadata = profile.metadata;
  std::vector<Name> vtables(metadata.vtables.begin(), metadata.vtables.end());
  std::ranges::sort(vtables, {}, [&](Name name) { return pool.text(name); });
  for (const Name name : vtables)
    writer.record(kVtableKind, [&](JsonWriter& json) { write_pgo_name(json, pool, name); });
  write_traces(metadata, pool, writer);
  for (const std::string& id : metadata.binary_ids) {
    writer.record(kBinaryKind, [&](JsonWriter& json) {
      json.key("id").string(llvm::toHex(id, /*LowerCase=*/true));
    });
  }
}

uint64_t RecordReader::read_guid(Value object, bool is_vtable) {
  // A name that demangle has put beside a GUID lacks the file of a local function.
  if (const std::optional<Value> guid = object.find("guid")) {
    if (object.find("function")) read_pgo_name(object, names_);
    return guid->hash();
  }
  const names::Pool::Entry entry = read_pgo_name(object, names_);
  if (is_vtable) metadata_.vtables.insert(entry.name);
  return entry.guid;
}

void RecordReader::read_sites(Value sites, ValueKind kind) {
  uint32_t count = 0;
  for (const Value site : sites.elements()) {
    for (const Value entry : site.elements()) {
      const uint64_t value =
          kind == kMemOpSize ? entry.require("size").count() : read_guid(entry, kind == kVtable);
      record_.values.push_back({kind, count, value, entry.require("count").count()});
    }
    ++count;
  }
  record_.sites[kind] = count;
}

void RecordReader::read_function(Value fields, uint64_t line) {
  record_.name = read_pgo_name(fields, names_).name;
  record_.hash = fields.require("hash").hash();
  record_.origin = kind::origin_of(input_, line);
  record_.flags = fields.require("level").choice<bool>(kLevels) ? kIrLevel : 0;
  for (const auto& [flag, key] : kFlagKeys) {
    if (const auto value = fields.find(key); value && value->boolean()) record_.flags |= flag;
  }
  const std::optional<Value> mark = fields.find("mark");
  record_.mark = mark ? mark->choice<Mark>(kMarks) : Mark::kNone;
  const std::optional<Value> estimated = fields.find("estimated");
  record_.is_estimated = estimated && estimated->boolean();

  record_.counters.clear();
  const Value counters = fields.require("counters");
  for (const Value counter : counters.elements()) record_.counters.push_back(counter.count());
  if (record_.counters.empty()) counters.fail("at least one counter");

  record_.bitmap.clear();
  if (const std::optional<Value> bitmap = fields.find("bitmap")) {
    for (const Value byte : bitmap->elements()) record_.bitmap.push_back(byte.number(UINT8_MAX));
  }
  record_.sites = {};
  record_.values.clear();
  for (const ValueKind kind : kValueKinds) {
    if (const auto sites = fields.find(kSiteKeys[kind])) read_sites(*sites, kind);
  }
  metadata_.note_flags(record_.flags, record_.origin);
  visit_(record_);
}

void RecordReader::read_trace(Value fields) {
  const auto count_or_one = [&](std::string_view key) {
    const std::optional<Value> value = fields.find(key);
    return value ? value->count() : 1;
  };
  Trace trace{count_or_one("weight"), {}};
  for (const Value function : fields.require("functions").elements())
    trace.functions.push_back(read_guid(function, false));
  metadata_.traces.push_back(std::move(trace));
  metadata_.traced_runs = llvm::SaturatingAdd(metadata_.traced_runs, count_or_one("runs"));
}

bool RecordReader::read(const stream::Record& record) {
  const Value fields = record.fields();
  if (record.kind() == kFunctionKind) {
    read_function(fields, record.line_number());
  } else if (record.kind() == kVtableKind) {
    metadata_.vtables.insert(read_pgo_name(fields, names_).name);
  } else if (record.kind() == kTraceKind) {
    read_trace(fields);
  } else if (record.kind() == kBinaryKind) {
    const Value id = fields.require("id");
    std::string bytes;
    if (id.string().empty() || id.string().size() % 2 != 0 ||
        !llvm::tryGetFromHex(id.string(), bytes))
      id.fail("pairs of hexadecimal digits");
    metadata_.binary_ids.insert(std::move(bytes));
  } else {
    return false;
  }
  return true;
}

}  // namespace profpipe::instr

#include "sample/records.h"

#include <algorithm>
#include <array>

#include "stream/function_field.h"

namespace profpipe::sample {
namespace {

using stream::JsonWriter;
using stream::Member;
using stream::Value;

constexpr std::string_view kSampleKind = "sample";

struct FlagField {
  std::string_view key;
  Flags flag;
};

/// kContexts has no field of its own, because the presence of "context" implies it.
constexpr std::array<FlagField, 5> kFlagFields = {{
    {"flow_sensitive", kFlowSensitive},
    {"probes", kProbes},
    {"pre_inlined", kPreInlined},
    {"partial", kPartial},
    {"unique_names", kUniqueNames},
}};

inline void write_location(JsonWriter& json, Location location) {
  json.key("offset").number(location.offset);
  if (location.discriminator != 0) json.key("discriminator").number(location.discriminator);
}

void write_named_counts(JsonWriter& json, const names::Pool& pool, std::span<const Count> counts) {
  json.begin_array();
  for (const Count& count : counts) {
    json.begin_object();
    stream::write_function(json, pool, count.name);
    json.key("count").number(count.value);
    json.end_object();
  }
  json.end_array();
}

void write_targets(JsonWriter& json, const names::Pool& pool, std::span<const Count> targets,
                   EstimateMarkers markers) {
  const auto is_mark = [&](const Count& target) { return markers.contains(target.name); };
  std::vector<Count> calls;
  if (std::ranges::any_of(targets, is_mark)) {
    for (const Count& target : targets) {
      if (target.name == markers.samples) json.key("estimated").number(target.value);
      if (target.name == markers.calls) json.key("estimated_calls").number(target.value);
    }
    std::ranges::remove_copy_if(targets, std::back_inserter(calls), is_mark);
    targets = calls;
  }
  if (!targets.empty()) write_named_counts(json.key("targets"), pool, targets);
}

void write_lines(JsonWriter& json, const names::Pool& pool, std::span<const Count> counts,
                 EstimateMarkers markers) {
  json.key("lines").begin_array();
  while (!counts.empty()) {
    const std::span<const Count> line = take_line(counts);
    json.begin_object();
    write_location(json, line.front().location);
    json.key("count").number(line.front().value);
    if (line.size() > 1) write_targets(json, pool, line.subspan(1), markers);
    json.end_object();
  }
  json.end_array();
}

void write_vtables(JsonWriter& json, const names::Pool& pool, std::span<const Count> vtables) {
  if (vtables.empty()) return;
  json.key("vtables").begin_array();
  while (!vtables.empty()) {
    const std::span<const Count> site = take_site(vtables);
    json.begin_object();
    write_location(json, site.front().location);
    write_named_counts(json.key("types"), pool, site);
    json.end_object();
  }
  json.end_array();
}

void write_callers(JsonWriter& json, const names::Pool& pool, const std::vector<Frame>& callers) {
  json.key("context").begin_array();
  for (const Frame& frame : callers) {
    json.begin_object();
    stream::write_function(json, pool, frame.name);
    write_location(json, frame.site);
    json.end_object();
  }
  json.end_array();
}

void write_fields(JsonWriter& json, const names::Pool& pool, const Function& function,
                  EstimateMarkers markers) {
  std::span<const Count> counts = function.counts;
  std::span<const Count> vtables = function.vtables;
  const auto write_contents = [&](uint32_t body_index) {
    const Body& body = function.bodies[body_index];
    if (body.checksum != 0) json.key("checksum").hash(body.checksum);
    if (body.attributes != 0) json.key("attributes").number(body.attributes);
    write_lines(json, pool, take_body(counts, body_index), markers);
    write_vtables(json, pool, take_body(vtables, body_index));
  };

  stream::write_function(json, pool, function.root().name);
  if ((function.flags & kContexts) != 0) write_callers(json, pool, function.callers);
  json.key("total").number(function.root().total);
  json.key("head").number(function.head);
  for (const FlagField& field : kFlagFields) {
    if ((function.flags & field.flag) != 0) json.key(field.key).boolean(true);
  }
  write_contents(0);

  json.key("inlinees").begin_array();
  for (uint32_t body_index = 1; body_index < function.bodies.size(); ++body_index) {
    const Body& body = function.bodies[body_index];
    json.begin_object();
    json.key("parent").number(int64_t{body.parent} - 1);
    write_location(json, body.site);
    stream::write_function(json, pool, body.name);
    json.key("total").number(body.total);
    write_contents(body_index);
    json.end_object();
  }
  json.end_array();
}

/// Collects a location's fields while the caller iterates over an object's members.
class LocationField {
 public:
  explicit LocationField(uint32_t max_offset = kMaxOffset) : max_offset_(max_offset) {}

  bool take(const Member& member) {
    if (member.key == "offset") {
      location_.offset = member.value.number(max_offset_);
      has_offset_ = true;
    } else if (member.key == "discriminator" && !member.value.is_null()) {
      location_.discriminator = member.value.number();
    } else {
      return false;
    }
    return true;
  }

  Location get() const {
    if (!has_offset_) stream::throw_missing_field("offset");
    return location_;
  }

 private:
  uint32_t max_offset_;
  Location location_;
  bool has_offset_ = false;
};

Location read_location(Value fields, uint32_t max_offset = kMaxOffset) {
  LocationField location(max_offset);
  for (const Member member : fields.members()) location.take(member);
  return location.get();
}

}  // namespace

void RecordWriter::add(Function& function, std::optional<uint64_t> repair_digest) {
  // The counts may be out of body order: text can list a body's lines after its inlinees, and the
  // binary formats list its vtables there.
  for (std::vector<Count>* counts : {&function.counts, &function.vtables}) {
    if (!std::ranges::is_sorted(*counts, {}, &Count::body))
      std::ranges::stable_sort(*counts, {}, &Count::body);
  }
  writer_.record(kSampleKind, [&](JsonWriter& json) {
    write_fields(json, pool_, function, markers_);
    if (repair_digest) json.key(kRepairDigestField).hash(*repair_digest);
  });
}

void RecordWriter::add_symbol(Name name) {
  writer_.record(kListedSymbolKind,
                 [&](JsonWriter& json) { stream::write_function(json, pool_, name); });
}

void write_records(Profile& profile, const names::Pool& pool, stream::Writer& writer,
                   unsigned threads, EstimateMarkers markers,
                   std::optional<uint64_t> repair_digest) {
  stream::write_each(writer, profile.functions.size(), threads, [&](size_t i, stream::Writer& to) {
    RecordWriter(to, pool, markers)
        .add(profile.functions[i], i == 0 ? repair_digest : std::nullopt);
  });
  for (const Name symbol : profile.symbols) RecordWriter(writer, pool).add_symbol(symbol);
}

bool RecordReader::read(const stream::Record& record) {
  if (record.kind() == kSampleKind) {
    read_function(record.fields());
    function_.line = record.line_number();
    sink_.add(function_);
  } else if (record.kind() == kListedSymbolKind) {
    sink_.add_symbol(stream::read_function(record.fields(), names_));
  } else {
    return false;
  }
  return true;
}

void RecordReader::read_function(Value fields) {
  function_.clear();
  function_.bodies.push_back(
      {.name = stream::read_function(fields, names_), .total = fields.require("total").count()});
  depths_.assign(1, 0);
  for (const Member member : fields.members()) {
    if (member.value.is_null() || read_body_field(member, 0)) continue;
    if (member.key == "head") {
      function_.head = member.value.count();
    } else if (member.key == "inlinees") {
      for (const Value inlinee : member.value.elements()) read_inlinee(inlinee);
    } else if (member.key == "context") {
      function_.flags |= kContexts;
      for (const Value frame : member.value.elements()) {
        function_.callers.push_back(
            {stream::read_function(frame, names_), read_location(frame, UINT32_MAX)});
      }
    } else if (const auto* field = std::ranges::find(kFlagFields, member.key, &FlagField::key);
               field != kFlagFields.end() && member.value.boolean()) {
      function_.flags |= field->flag;
    }
  }
  if (function_.root().checksum != 0) function_.flags |= kProbes;
}

void RecordReader::read_inlinee(Value fields) {
  const auto body_index = static_cast<uint32_t>(function_.bodies.size());
  function_.bodies.emplace_back();
  stream::FunctionField name;
  LocationField site;
  for (const Member member : fields.members()) {
    if (!name.take(member) && !site.take(member) && !member.value.is_null())
      read_body_field(member, body_index);
  }
  Body& body = function_.bodies.back();
  const std::optional<uint32_t> parent = fields.require("parent").parent(body_index - 1);
  body.parent = parent ? *parent + 1 : 0;
  body.site = site.get();
  body.name = name.intern(names_);
  body.total = fields.require("total").count();
  depths_.push_back(depths_[body.parent] + 1);
  if (depths_.back() > kMaxInlineDepth) {
    throw stream::RecordError("inlined deeper than the limit of ", kMaxInlineDepth, " levels");
  }
}

bool RecordReader::read_body_field(const Member& member, uint32_t body) {
  if (member.key == "lines") {
    for (const Value line : member.value.elements()) read_line(line, body);
  } else if (member.key == "vtables") {
    for (const Value site : member.value.elements()) read_vtable_site(site, body);
  } else if (member.key == "checksum") {
    function_.bodies[body].checksum = member.value.hash();
  } else if (member.key == "attributes") {
    function_.bodies[body].attributes = member.value.number();
  } else {
    return false;
  }
  return true;
}

void RecordReader::read_line(Value fields, uint32_t body) {
  LocationField location;
  std::optional<uint64_t> count;
  std::optional<Value> targets;
  for (const Member member : fields.members()) {
    if (location.take(member)) continue;
    if (member.key == "count") count = member.value.count();
    if (member.key == "targets" && !member.value.is_null()) targets = member.value;
  }
  if (!count) stream::throw_missing_field("count");
  function_.counts.emplace_back() = {location.get(), body, Name::kNone, *count};
  if (targets) read_named_counts(*targets, location.get(), body, function_.counts);
  if (markers_.samples == Name::kNone) return;
  if (const std::optional<Value> estimated = fields.find("estimated"))
    function_.counts.push_back(
        {location.get(), body, markers_.samples, std::min(estimated->count(), *count)});
  if (const std::optional<Value> estimated =
          targets ? fields.find("estimated_calls") : std::nullopt)
    function_.counts.push_back({location.get(), body, markers_.calls, estimated->count()});
}

void RecordReader::read_vtable_site(Value fields, uint32_t body) {
  read_named_counts(fields.require("types"), read_location(fields), body, function_.vtables);
}

void RecordReader::read_named_counts(Value list, Location location, uint32_t body,
                                     std::vector<Count>& into) {
  for (const Value item : list.elements()) {
    into.push_back(
        {location, body, stream::read_function(item, names_), item.require("count").count()});
  }
}

}  // namespace profpipe::sample

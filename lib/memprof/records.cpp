#include "memprof/records.h"

#include <algorithm>

#include "stream/function_field.h"

namespace profpipe::memprof {
namespace {

using stream::JsonWriter;
using stream::Member;
using stream::Value;

constexpr std::string_view kContextKind = "memprof";
constexpr std::string_view kCallKind = "memprof-call";

Frame read_frame(Value object, names::Interner& names) {
  Frame frame;
  stream::FunctionField function;
  for (const Member member : object.members()) {
    if (function.take(member) || member.value.is_null()) continue;
    if (member.key == "offset") {
      frame.offset = member.value.number();
    } else if (member.key == "column") {
      frame.column = member.value.number(kMaxColumn);
    } else if (member.key == "inline") {
      frame.is_inline = member.value.boolean();
    } else if (member.key == "file") {
      frame.file = member.value.string();
    } else if (member.key == "line") {
      frame.line = member.value.number();
    }
  }
  frame.function = function.guid(names);
  return frame;
}

}  // namespace

void write_stack(std::span<const Frame> stack, const names::Pool& pool, JsonWriter& json) {
  json.key("frames").begin_array();
  for (const Frame& frame : stack) {
    json.begin_object();
    stream::write_function(json, pool, frame.function);
    json.key("offset").number(frame.offset);
    json.key("column").number(frame.column);
    if (frame.is_inline) json.key("inline").boolean(true);
    if (!frame.file.empty()) {
      json.key("file").string(frame.file);
      json.key("line").number(frame.line);
    }
    json.end_object();
  }
  json.end_array();
}

void read_stack(Value frames, names::Interner& names, Stack& stack) {
  stack.clear();
  for (const Value frame : frames.elements()) {
    if (stack.size() == kMaxFrames) frames.fail(concat("at most ", kMaxFrames, " frames"));
    stack.push_back(read_frame(frame, names));
  }
  if (stack.empty()) frames.fail("at least one frame");
}

void write_record(const Context& context, uint64_t hash, const names::Pool& pool,
                  stream::Writer& writer) {
  writer.record(kContextKind, [&](JsonWriter& json) {
    json.key("context").hash(hash);
    json.key("ordinal").number(context.ordinal);
    for (size_t field = 0; field < kFields.size(); ++field) {
      if (context.counters.has(field)) json.key(kFields[field].key).number(context.counters[field]);
    }
    write_stack(context.stack, pool, json);
  });
}

void write_record(const Call& call, const names::Pool& pool, stream::Writer& writer) {
  writer.record(kCallKind, [&](JsonWriter& json) {
    stream::write_function(json, pool, call.holder);
    write_stack(call.stack, pool, json);
    json.key("callees").begin_array();
    for (const uint64_t callee : call.callees) {
      json.begin_object();
      stream::write_function(json, pool, callee);
      json.end_object();
    }
    json.end_array();
  });
}

void write_records(const Profile& profile, const names::Pool& pool, stream::Writer& writer,
                   unsigned threads) {
  stream::write_each(writer, profile.entries().size(), threads, [&](size_t i, stream::Writer& to) {
    Context context;
    profile.expand(profile.entries()[i], context);
    write_record(context, profile.entries()[i].hash, pool, to);
  });
  for (const Call& call : profile.sorted_calls()) write_record(call, pool, writer);
}

bool read_record(const stream::Record& record, names::Interner& names, Context& context) {
  if (record.kind() != kContextKind) return false;
  const Value fields = record.fields();
  context.ordinal = 0;
  context.counters = {};
  for (size_t field = 0; field < kRequiredFields; ++field) fields.require(kFields[field].key);
  for (const Member member : fields.members()) {
    if (member.value.is_null()) continue;
    if (member.key == "ordinal") context.ordinal = member.value.number();
    const auto* field = std::ranges::find(kFields, member.key, &Field::key);
    if (field != kFields.end()) context.counters.set(field - kFields.begin(), member.value.count());
  }
  read_stack(fields.require("frames"), names, context.stack);
  return true;
}

bool read_record(const stream::Record& record, names::Interner& names, Call& call) {
  if (record.kind() != kCallKind) return false;
  call.holder = stream::function_of(record.fields()).guid(names);
  read_stack(record.fields().require("frames"), names, call.stack);
  call.callees.clear();
  if (const std::optional<Value> callees = record.fields().find("callees")) {
    for (const Value callee : callees->elements())
      call.callees.push_back(stream::function_of(callee).guid(names));
  }
  return true;
}

}  // namespace profpipe::memprof

#include "remarks/records.h"

#include <algorithm>

#include "support/text.h"

namespace profpipe::remarks {
namespace {

using stream::JsonWriter;
using stream::Member;
using stream::Value;

constexpr std::string_view kRemarkKind = "remark";

void write_location(JsonWriter& json, const std::optional<SourceLocation>& location) {
  if (!location) return;
  json.key("file").string(location->file);
  json.key("line").number(location->line);
  json.key("column").number(location->column);
  if (!location->path.empty()) json.key("path").string(location->path);
}

void write_function(JsonWriter& json, std::string_view name, std::string_view demangled) {
  json.key("function").string(name);
  if (!demangled.empty()) json.key("demangled").string(demangled);
}

void write_fields(JsonWriter& json, const Remark& remark) {
  json.key("type").string(word_for(remark.type, kTypeNames));
  if (remark.change != Change::kNone)
    json.key("change").string(word_for(remark.change, kChangeNames));
  json.key("pass").string(remark.pass);
  json.key("name").string(remark.name);
  write_function(json, remark.function, remark.demangled);
  write_location(json, remark.location);
  if (remark.hotness) json.key("hotness").number(*remark.hotness);

  llvm::SmallString<1024> message;
  for (const Argument& argument : remark.arguments) message += argument.value;
  json.key("message").string(message.str());
  json.key("args").begin_array();
  for (const Argument& argument : remark.arguments) {
    json.begin_object();
    json.key("key").string(argument.key);
    if (argument.is_symbol()) {
      write_function(json, argument.value, argument.demangled);
    } else {
      json.key("value").string(argument.value);
    }
    write_location(json, argument.location);
    json.end_object();
  }
  json.end_array();

  if (remark.reasons.empty()) return;
  json.key("reasons").begin_array();
  for (const Reason& reason : remark.reasons) {
    json.begin_object();
    json.key("name").string(reason.name);
    write_location(json, reason.location);
    json.end_object();
  }
  json.end_array();
}

/// Calls `read` on the members of an object that are not null, and returns the place among them.
std::optional<SourceLocation> read_members(Value object, const auto& read) {
  SourceLocation location;
  for (const Member member : object.members()) {
    if (member.value.is_null()) continue;
    if (member.key == "file") {
      location.file = member.value.string();
    } else if (member.key == "line") {
      location.line = member.value.number();
    } else if (member.key == "column") {
      location.column = member.value.number();
    } else if (member.key == "path") {
      location.path = member.value.string();
    } else {
      read(member.key, member.value);
    }
  }
  return location.file.data() != nullptr ? std::optional(location) : std::nullopt;
}

Argument read_argument(Value fields) {
  Argument argument{"String", ""};
  argument.location = read_members(fields, [&](std::string_view key, Value value) {
    if (key == "key") argument.key = value.string();
    if (key == "value" || key == "function") argument.value = value.string();
    if (key == "demangled") argument.demangled = value.string();
  });
  return argument;
}

}  // namespace

void write_record(const Remark& remark, stream::Writer& writer) {
  writer.record(kRemarkKind, [&](JsonWriter& json) { write_fields(json, remark); });
}

bool read_record(const stream::Record& record, Remark& remark) {
  if (record.kind() != kRemarkKind) return false;
  remark.clear();
  remark.type = record.fields().require("type").choice<Type>(kTypeNames);
  std::string_view message;
  remark.location = read_members(record.fields(), [&](std::string_view key, Value value) {
    if (key == "pass") remark.pass = value.string();
    if (key == "name") remark.name = value.string();
    if (key == "function") remark.function = value.string();
    if (key == "demangled") remark.demangled = value.string();
    if (key == "hotness") remark.hotness = value.count();
    if (key == "message") message = value.string();
    if (key == "change") remark.change = value.choice<Change>(kChangeNames);
    if (key == "args") {
      for (const Value argument : value.elements())
        remark.arguments.push_back(read_argument(argument));
    }
    if (key == "reasons") {
      for (const Value reason : value.elements()) {
        remark.reasons.push_back({reason.require("name").string(),
                                  read_members(reason, [](std::string_view, Value) {})});
      }
    }
  });
  if (remark.arguments.empty() && !message.empty()) remark.arguments.push_back({"String", message});
  return true;
}

}  // namespace profpipe::remarks

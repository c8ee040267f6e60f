// The convention by which every record names a function: `function`, or else `guid`.
#pragma once

#include "names/pool.h"
#include "stream/json.h"
#include "stream/json_writer.h"

namespace profpipe::stream {

inline void write_function(JsonWriter& json, const names::Pool& pool, names::Name name) {
  if (pool.has_text(name)) {
    json.key("function").string(pool.text(name));
    if (!pool.demangled(name).empty()) json.key("demangled").string(pool.demangled(name));
  } else {
    json.key("guid").hash(pool.guid(name));
  }
}

/// Picks the function out of an object's members as they go by.
class FunctionField {
 public:
  /// Whether the member was one of its fields.
  bool take(const Member& member) {
    if (member.key == "function") {
      text_ = member.value;
    } else if (member.key == "demangled") {
      demangled_ = member.value;
    } else if (member.key == "guid") {
      guid_ = member.value;
    } else {
      return false;
    }
    return true;
  }

  names::Name intern(names::Interner& names) const {
    if (text_ && !text_->is_null()) {
      if (text_->string().empty()) text_->fail("a name");
      const names::Name name = names.intern(text_->string());
      if (demangled_ && demangled_->is_string()) names.offer_demangled(name, demangled_->string());
      return name;
    }
    if (!guid_) throw_missing_field("function");
    return names.intern_guid(guid_->hash());
  }

 private:
  std::optional<Value> text_;
  std::optional<Value> demangled_;
  std::optional<Value> guid_;
};

inline names::Name read_function(Value object, names::Interner& names) {
  FunctionField function;
  for (const Member member : object.members()) function.take(member);
  return function.intern(names);
}

}  // namespace profpipe::stream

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

/// Writes the function with this GUID, by name if the pool knows one.
inline void write_function(JsonWriter& json, const names::Pool& pool, uint64_t guid) {
  const names::Name name = pool.find(guid);
  if (name == names::Name::kNone) {
    json.key("guid").hash(guid);
  } else {
    write_function(json, pool, name);
  }
}

/// Collects the fields that name a function while the caller iterates over an object's members.
class FunctionField {
 public:
  /// Returns whether `member` is `function`, `demangled` or `guid`.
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
    return has_text() ? intern_text(names).name : names.intern_guid(stated_guid());
  }

  /// Returns the GUID, for data that is keyed by GUID. The function is interned only if it has a
  /// name.
  uint64_t guid(names::Interner& names) const {
    return has_text() ? intern_text(names).guid : stated_guid();
  }

 private:
  bool has_text() const { return text_ && !text_->is_null(); }

  names::Pool::Entry intern_text(names::Interner& names) const {
    if (text_->string().empty()) text_->fail("a name");
    const names::Pool::Entry entry = names.entry(text_->string());
    if (demangled_ && demangled_->is_string())
      names.offer_demangled(entry.name, demangled_->string());
    return entry;
  }

  uint64_t stated_guid() const {
    if (!guid_) throw_missing_field("function");
    return guid_->hash();
  }

  std::optional<Value> text_;
  std::optional<Value> demangled_;
  std::optional<Value> guid_;
};

inline FunctionField function_of(Value object) {
  FunctionField function;
  for (const Member member : object.members()) function.take(member);
  return function;
}

inline names::Name read_function(Value object, names::Interner& names) {
  return function_of(object).intern(names);
}

}  // namespace profpipe::stream

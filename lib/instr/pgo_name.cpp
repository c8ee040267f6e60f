#include "instr/pgo_name.h"

#include <llvm/ADT/SmallString.h>

namespace profpipe::instr {

PgoName split_pgo_name(std::string_view name) {
  size_t end = name.rfind(';');
  if (end == std::string_view::npos) {
    // The colons of an Objective-C method, as in "a.m:-[Shape scale:by:]", are within its brackets.
    const size_t bracket = name.ends_with(']') ? name.rfind('[') : std::string_view::npos;
    end = name.substr(0, bracket).rfind(':');
  }
  if (end == std::string_view::npos || end == 0 || end + 1 == name.size()) return {{}, ';', name};
  return {name.substr(0, end), name[end], name.substr(end + 1)};
}

void write_pgo_name(stream::JsonWriter& json, const names::Pool& pool, names::Name name) {
  const PgoName parts = split_pgo_name(pool.text(name));
  json.key("function").string(parts.symbol);
  if (!pool.demangled(name).empty()) json.key("demangled").string(pool.demangled(name));
  if (!parts.file.empty()) json.key("file").string(parts.file);
  if (parts.separator != ';') json.key("separator").string({&parts.separator, 1});
}

void write_pgo_name(stream::JsonWriter& json, const names::Pool& pool, uint64_t guid) {
  const names::Name name = pool.find(guid);
  if (name == names::Name::kNone) return json.key("guid").hash(guid);
  write_pgo_name(json, pool, name);
}

names::Pool::Entry read_pgo_name(stream::Value object, names::Interner& names) {
  const stream::Value symbol = object.require("function");
  if (symbol.string().empty()) symbol.fail("a name");
  llvm::SmallString<256> name;
  if (const auto file = object.find("file"); file && !file->string().empty()) {
    const std::optional<stream::Value> separator = object.find("separator");
    if (separator && separator->string() != ":" && separator->string() != ";")
      separator->fail(R"(";" or ":")");
    (name += file->string()) += separator ? separator->string() : ";";
  }
  name += symbol.string();
  const names::Pool::Entry entry = names.entry(name.str());
  if (const auto demangled = object.find("demangled"))
    names.offer_demangled(entry.name, demangled->string());
  return entry;
}

}  // namespace profpipe::instr

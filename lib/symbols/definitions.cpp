#include "symbols/definitions.h"

#include <algorithm>

#include "names/suffix.h"
#include "symbols/records.h"

namespace profpipe::symbols {

void Definitions::read(const stream::Record& record) {
  if (record.kind() != kSymbolKind) return;
  const SymbolRecord symbol(record);
  const std::optional<std::string_view> file = symbol.file();
  const std::optional<uint32_t> line = symbol.line();
  if (!file || !line) return;
  const auto keep = [&](std::string_view text) { return strings_[strings_.add(text).number]; };
  const std::string_view name = names::profile_name(symbol.name());
  const Definition found{keep(name), keep(*file), *line};
  Definition& kept = by_guid_.try_emplace(names::guid_of(name), found).first->second;
  const auto base_name = [](std::string_view path) { return path.substr(path.rfind('/') + 1); };
  if (kept.line != found.line || base_name(kept.file) != base_name(found.file)) kept.line = 0;
  // Modules may reach one header by different paths; the choice must not depend on their order.
  kept.file = std::min(kept.file, found.file);
}

const Definition* Definitions::find(uint64_t guid) const {
  const auto found = by_guid_.find(guid);
  return found == by_guid_.end() || found->second.line == 0 ? nullptr : &found->second;
}

}  // namespace profpipe::symbols

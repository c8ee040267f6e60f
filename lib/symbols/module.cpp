#include "symbols/module.h"

#include <algorithm>

#include "support/sort_unique.h"
#include "symbols/layout_records.h"
#include "symbols/records.h"

namespace profpipe::symbols {

Symbol& Module::operator[](std::string_view name) {
  const Name key = intern(name);
  const auto [entry, is_new] = symbols_.try_emplace(key);
  Symbol& symbol = entry->second;
  if (is_new) {
    symbol.name = key;
    symbol.guid = pool_.guid(key);
    symbol.linkage = "inlined";
    symbol.module = name_;
  }
  return symbol;
}

bool Module::has_locations() const {
  return std::ranges::any_of(symbols_,
                             [](const auto& entry) { return !entry.second.lines.sites.empty(); });
}

void Module::write(stream::Writer& writer) {
  std::vector<Symbol*> sorted;
  for (auto& [name, symbol] : symbols_) sorted.push_back(&symbol);
  std::ranges::sort(sorted, {}, [&](const Symbol* symbol) { return pool_.text(symbol->name); });
  for (Symbol* symbol : sorted) {
    if (symbol->has_name_collision) {
      symbol->lines = symbol->probes = {};
      symbol->calls.clear();
      symbol->file.clear();
      symbol->line = 0;
    }
    const auto key = [&](const Call& call) {
      return std::tuple(call.offset, call.column,
                        call.callee == Name::kNone ? "" : pool_.text(call.callee));
    };
    sort_unique(symbol->calls, [&](const Call& a, const Call& b) { return key(a) < key(b); });
    symbol->lines.normalize();
    symbol->probes.normalize();
    write_symbol(*symbol, pool_, writer);
  }
  std::ranges::sort(vtables_);
  for (const std::string& vtable : vtables_) write_vtable(vtable, name_, writer);
  std::ranges::stable_sort(
      layouts_, {}, [&](const CounterLayout& layout) { return pool_.text(layout.name.symbol); });
  for (const CounterLayout& layout : layouts_) write_layout(layout, name_, pool_, writer);
}

}  // namespace profpipe::symbols

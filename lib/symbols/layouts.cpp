#include "symbols/layouts.h"

#include <algorithm>

#include "symbols/layout_records.h"

namespace profpipe::symbols {
namespace {

uint64_t digest_of(const CounterLayout& layout, const names::Pool& pool) {
  uint64_t digest = layout.counters;
  for (const CounterLayout::Frame& frame : layout.frames)
    digest = mix(digest + frame.line, frame.file == Name::kNone ? 0 : pool.guid(frame.file));
  for (const CounterLayout::Block& block : layout.blocks) {
    digest = mix(digest + block.counter, block.code);
    for (const PgoSymbol call : block.calls)
      digest = mix(digest, pool.guid(call.file == Name::kNone ? call.symbol : call.file));
  }
  return digest;
}

}  // namespace

std::pair<std::string_view, uint64_t> Layouts::key_of(Name file, uint64_t hash) const {
  return {file == Name::kNone ? "" : pool_.text(file), hash};
}

size_t Layouts::position(std::span<const CounterLayout* const> list, Name file,
                         uint64_t hash) const {
  const auto key = [&](const CounterLayout* other) {
    return key_of(other->name.file, other->hash);
  };
  return std::ranges::lower_bound(list, key_of(file, hash), {}, key) - list.begin();
}

bool Layouts::read(const stream::Record& record) {
  if (record.kind() != kLayoutKind) return false;
  Entry entry{read_layout(record, names_)};
  entry.digest = digest_of(entry, pool_);
  const auto [known, is_new] = by_identity_.try_emplace({entry.name, entry.hash}, entries_.size());
  if (is_new) {
    std::vector<const CounterLayout*>& list = by_symbol_[entry.name.symbol];
    const size_t at = position(list, entry.name.file, entry.hash);
    list.insert(list.begin() + at, &entries_.emplace_back(std::move(entry)));
  } else if (entry.digest < entries_[known->second].digest) {
    entries_[known->second] = std::move(entry);
  }
  return true;
}

std::span<const CounterLayout* const> Layouts::of(Name symbol) const {
  const auto found = by_symbol_.find(symbol);
  if (found == by_symbol_.end()) return {};
  return found->second;
}

std::vector<const CounterLayout*> Layouts::sorted() const {
  std::vector<const CounterLayout*> all;
  for (const Entry& entry : entries_) all.push_back(&entry);
  std::ranges::sort(all, {}, [&](const CounterLayout* layout) {
    return std::pair(pool_.text(layout->name.symbol), key_of(layout->name.file, layout->hash));
  });
  return all;
}

const CounterLayout* Layouts::find(PgoSymbol name, uint64_t hash) const {
  const auto found = by_identity_.find({name, hash});
  return found == by_identity_.end() ? nullptr : &entries_[found->second];
}

const CounterLayout* Layouts::find_in_any_file(PgoSymbol name, uint64_t hash) const {
  if (const CounterLayout* exact = find(name, hash)) return exact;
  const CounterLayout* found = nullptr;
  for (const CounterLayout* layout : of(name.symbol)) {
    if (layout->name.file == name.file) return nullptr;
    if (layout->hash != hash) continue;
    if (found != nullptr) return nullptr;
    found = layout;
  }
  return found;
}

}  // namespace profpipe::symbols

#include "match/instr/record_maker.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

#include "instr/pgo_name.h"

namespace profpipe::match {
namespace {

uint64_t scaled(uint64_t count, long double factor) {
  return static_cast<uint64_t>(std::min<long double>(std::round(count * factor), instr::kMaxCount));
}

}  // namespace

RecordMaker::RecordMaker(const Succession& succession,
                         const std::vector<ProfiledFunction>& old_functions,
                         const instr::Metadata& metadata, names::Pool& pool)
    : succession_(succession), pool_(pool) {
  for (const ProfiledFunction& old : old_functions)
    note_rename(old.record->name, old.name, succession.renamed(old.name));
  for (const Name vtable : metadata.vtables) {
    const PgoSymbol name = pgo_symbol_of(vtable, pool);
    note_rename(vtable, name, succession.renamed(name));
  }
}

Name RecordMaker::pgo_name(PgoSymbol name, char separator) const {
  if (name.file == Name::kNone) return name.symbol;
  return pool_.intern(concat(pool_.text(name.file), separator, pool_.text(name.symbol))).name;
}

void RecordMaker::note_rename(Name old_name, PgoSymbol from, PgoSymbol to) {
  if (from == to) return;
  const Name name = pgo_name(to, instr::split_pgo_name(pool_.text(old_name)).separator);
  new_guids_[pool_.guid(old_name)] = pool_.guid(name);
}

uint64_t RecordMaker::renamed(uint64_t guid) const {
  const auto found = new_guids_.find(guid);
  return found == new_guids_.end() ? guid : found->second;
}

instr::Record RecordMaker::renamed(const ProfiledFunction& old, PgoSymbol name) const {
  instr::Record record = *old.record;
  if (name != old.name)
    record.name = pgo_name(name, (record.flags & instr::kIrLevel) != 0 ? ';' : ':');
  for (instr::ValueCount& value : record.values) {
    if (value.kind != instr::kMemOpSize) value.value = renamed(value.value);
  }
  return record;
}

/// The values keep their shares of the site's count.
void RecordMaker::add_values(const Layout::Site& site, const OldSite& origin, uint64_t count,
                             instr::Record& record) const {
  const auto kind = static_cast<instr::ValueKind>(site.value_kind());
  const long double factor = static_cast<long double>(count) / origin.count();
  const auto old_values = std::ranges::equal_range(
      origin.function->record->values, std::pair(kind, origin.site().index), {},
      [](const instr::ValueCount& value) { return std::pair(value.kind, value.site); });
  uint64_t left = count;
  for (const instr::ValueCount& old : old_values) {
    const uint64_t share = std::min(left, scaled(old.count, factor));
    if (share == 0) continue;
    left -= share;
    record.values.push_back(
        {kind, site.index, kind == instr::kMemOpSize ? old.value : renamed(old.value), share});
  }
}

instr::Record RecordMaker::estimated(const Estimate& estimate, instr::Flags flags) const {
  const Layout& layout = *estimate.layout;
  instr::Record record;
  record.name = pgo_name(layout.name, ';');
  record.flags = flags;
  record.hash = layout.hash;
  record.is_estimated = true;
  record.counters.resize(layout.counters);
  for (const Layout::Site& site : layout.sites) {
    if (site.has_values()) ++record.sites[site.value_kind()];
  }
  for (const auto& [block, count] : llvm::zip(layout.blocks, estimate.flow.blocks)) {
    if (block.counter != symbols::kNoIndex) record.counters[block.counter] = count;
  }
  for (const auto& [site, carried] : llvm::zip(layout.sites, estimate.sites)) {
    const uint64_t count = estimate.flow.blocks[site.block];
    if (site.kind == Layout::SiteKind::kSelect)
      record.counters[site.index] = std::min(count, scaled(count, carried.probability));
    if (site.has_values() && carried.origin != nullptr)
      add_values(site, *carried.origin, count, record);
  }
  if (record.total() == 0) {
    for (const ProfiledFunction* old : succession_.predecessors(layout.name))
      record.mark = std::max(record.mark, old->record->mark);
  }
  return record;
}

}  // namespace profpipe::match

#include "instr/raw/program_sum.h"

#include <llvm/Support/MathExtras.h>

namespace profpipe::instr::raw {

void ProgramSum::add(const Run& run, uint64_t weight, kind::Origin origin) {
  const std::scoped_lock lock(mutex_);
  origin_ = std::min(origin_, origin);
  counters_.resize(layout_.counter_count());
  bitmaps_.resize(layout_.bitmaps_size());

  const std::string_view words = run.words();
  counter_bound_ = llvm::SaturatingMultiplyAdd(run.scan.bound, weight, counter_bound_);
  if (weight == 1 && counter_bound_ <= kMaxCount) {
    add_counters(counters_, words, run.scan);
  } else {
    for (size_t i = 0; i < counters_.size(); ++i) {
      const auto counter = ByteOrder{std::endian::native}.load<uint64_t>(&words[8 * i]);
      if (counter != 0) counters_[i] = llvm::SaturatingMultiplyAdd(counter, weight, counters_[i]);
    }
  }
  for (size_t i = 0; i < bitmaps_.size(); ++i) bitmaps_[i] |= run.bitmaps[i];
  add_values(run.values, weight);
}

void ProgramSum::add_values(const std::vector<ValueCount>& values, uint64_t weight) {
  for (const ValueCount& value : values) {
    const uint64_t hash = mix(value.value, uint64_t{value.site} << 8 | value.kind);
    std::optional<uint32_t> index =
        value_index_.find(hash, [&](uint32_t i) { return values_[i].key() == value.key(); });
    if (!index) {
      index = values_.size();
      value_index_.insert(hash, *index);
      values_.push_back({value.kind, value.site, value.value, 0});
    }
    values_[*index].count = llvm::SaturatingMultiplyAdd(value.count, weight, values_[*index].count);
  }
}

Metadata ProgramSum::drain(const std::function<void(Record&, uint64_t guid)>& visit) {
  const std::scoped_lock lock(mutex_);
  if (origin_ == kind::kNowhere) return {};
  Metadata metadata = layout_.metadata();
  metadata.note_flags(layout_.flags(), layout_.functions().empty() ? kind::kNowhere : origin_);

  combine_values(values_);
  std::array<std::vector<ValueCount>::iterator, kValueKinds.size()> next_value;
  for (const ValueKind kind : kValueKinds)
    next_value[kind] = std::ranges::lower_bound(values_, kind, {}, &ValueCount::kind);
  SiteCounts sites_before = {};

  Record record;
  record.flags = layout_.flags() & kRecordFlags;
  record.origin = origin_;
  for (const Function& function : layout_.functions()) {
    record.name = function.name;
    record.hash = function.hash;
    record.sites = function.sites;
    const auto [first, count] = layout_.counter_range(function);
    record.counters.assign(counters_.begin() + first, counters_.begin() + first + count);
    const auto bitmap = bitmaps_.begin() + function.bitmap_offset;
    record.bitmap.assign(bitmap, bitmap + function.bitmap_size);
    record.values.clear();
    for (const ValueKind kind : kValueKinds) {
      const uint32_t end = sites_before[kind] + function.sites[kind];
      for (auto& value = next_value[kind];
           value != values_.end() && value->kind == kind && value->site < end; ++value)
        record.values.push_back(
            {kind, value->site - sites_before[kind], value->value, value->count});
      sites_before[kind] = end;
    }
    visit(record, function.guid);
  }

  origin_ = kind::kNowhere;
  counters_ = {};
  counter_bound_ = 0;
  bitmaps_ = {};
  values_ = {};
  value_index_ = {};
  return metadata;
}

}  // namespace profpipe::instr::raw

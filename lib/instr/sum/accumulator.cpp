#include "instr/sum/accumulator.h"

#include <llvm/Support/MathExtras.h>

namespace profpipe::instr {

void add_record(Record& sum, const Record& record, uint64_t weight) {
  // Most functions do not run. Writing only what changes keeps their sums in every core's cache.
  if (record.origin < sum.origin) sum.origin = record.origin;
  if (record.mark > sum.mark) sum.mark = record.mark;
  if (record.is_estimated) sum.is_estimated = true;
  for (size_t i = 0; i < sum.counters.size(); ++i) {
    if (record.counters[i] == 0) continue;
    uint64_t count = 0;
    const bool overflows = __builtin_mul_overflow(record.counters[i], weight, &count) ||
                           __builtin_add_overflow(count, sum.counters[i], &count);
    sum.counters[i] = overflows ? kMaxCount : std::min(count, kMaxCount);
  }
  if (sum.bitmap.size() == record.bitmap.size()) {
    for (size_t i = 0; i < sum.bitmap.size(); ++i) sum.bitmap[i] |= record.bitmap[i];
  }
  for (ValueCount value : record.values) {
    value.count = llvm::SaturatingMultiply(value.count, weight);
    if (sum.sites[value.kind] == record.sites[value.kind]) sum.values.push_back(value);
  }
}

void Accumulator::add(const Record& record, uint64_t weight) {
  const uint64_t hash =
      mix(names::index(record.name) + (record.counters.size() << 32), record.hash);
  Stripe& stripe = stripes_[(hash >> 32) % stripes_.size()];
  const std::scoped_lock lock(stripe.mutex);

  const auto known = stripe.index.find(hash, [&](uint32_t i) {
    const Record& sum = stripe.entries[i].record;
    return sum.name == record.name && sum.hash == record.hash && sum.layout() == record.layout();
  });
  if (!known) {
    stripe.index.insert(hash, stripe.entries.size());
    stripe.entries.push_back({{record.name,
                               record.flags,
                               record.mark,
                               record.hash,
                               record.origin,
                               record.sites,
                               std::vector<uint64_t>(record.counters.size()),
                               std::vector<uint8_t>(record.bitmap.size()),
                               {}}});
    bytes_ += sizeof(Entry) + record.counters.size() * sizeof(uint64_t);
  }
  Entry& entry = known ? stripe.entries[*known] : stripe.entries.back();
  add_record(entry.record, record, weight);

  // Values are combined only when they have doubled, so that each costs a logarithmic time.
  std::vector<ValueCount>& values = entry.record.values;
  if (known && values.size() > 2 * entry.combined_values) {
    combine_values(values);
    entry.combined_values = values.size();
  }
}

void Accumulator::add(const Metadata& metadata, uint64_t weight, const kind::Shard& shard) {
  const std::scoped_lock lock(metadata_mutex_);
  if (shard.has(0)) return metadata_.add(metadata, weight, trace_limits_);
  for (const auto& [key, variant] : metadata.variants)
    metadata_.note_flags(variant.flags, variant.origin);
}

void Accumulator::absorb(Accumulator& other) {
  for (Stripe& stripe : other.stripes_) {
    for (const Entry& entry : std::exchange(stripe.entries, {})) add(entry.record, 1);
  }
  add(other.metadata_, 1);
}

bool Accumulator::is_unused() const {
  return metadata_.variants.empty() && metadata_.binary_ids.empty() && metadata_.vtables.empty() &&
         metadata_.traces.empty();
}

Profile Accumulator::finish(const names::Pool& pool, const Warn& warn) {
  // Records are large, so they are put in order through a list of pointers and moved only once.
  std::vector<std::pair<std::string_view, Record*>> order;
  for (Stripe& stripe : stripes_) {
    stripe.index = {};
    for (Entry& entry : stripe.entries)
      order.emplace_back(pool.text(entry.record.name), &entry.record);
  }
  std::ranges::sort(order, [](const auto& a, const auto& b) {
    if (const int by_name = a.first.compare(b.first); by_name != 0) return by_name < 0;
    return std::pair(a.second->hash, a.second->layout()) <
           std::pair(b.second->hash, b.second->layout());
  });

  Profile profile{std::exchange(metadata_, {}), {}};
  profile.records.reserve(order.size());
  FewWarnings overflow(warn);
  for (const auto& [name, sum] : order) {
    Record& record = profile.records.emplace_back(std::move(*sum));
    record.flags = profile.metadata.variants[record.flags & kCountingFlags].flags;
    sort_values(record.values);
    if (std::ranges::count(record.counters, kMaxCount) > 0)
      overflow(concat(excerpt(name), ": counter overflow; counts saturate at 2^64-3"));
  }
  overflow.finish("functions overflow");
  for (Stripe& stripe : stripes_) stripe.entries = std::vector<Entry>();
  return profile;
}

}  // namespace profpipe::instr

#include "sample/perf/attribution/address_space.h"

#include <algorithm>

namespace profpipe::sample::perf {

void AddressSpace::map(const Mapping& mapping) {
  if (mapping.start >= mapping.end) return;
  split_at(mapping.start);
  split_at(mapping.end);
  by_end_.erase(by_end_.upper_bound(mapping.start), by_end_.upper_bound(mapping.end));
  by_end_.emplace(mapping.end, mapping);
}

const Mapping* AddressSpace::find(uint64_t address) const {
  const auto found = by_end_.upper_bound(address);
  return found != by_end_.end() && found->second.start <= address ? &found->second : nullptr;
}

Mapping AddressSpace::visible_part(Mapping mapping, uint64_t address) const {
  const auto above = by_end_.upper_bound(address);
  if (above != by_end_.end()) mapping.end = std::min(mapping.end, above->second.start);
  if (above != by_end_.begin()) mapping.start = std::max(mapping.start, std::prev(above)->first);
  return mapping;
}

void AddressSpace::split_at(uint64_t address) {
  const auto upper = by_end_.upper_bound(address);
  if (upper == by_end_.end() || upper->second.start >= address) return;
  Mapping lower = upper->second;
  lower.end = upper->second.start = address;
  by_end_.emplace(address, lower);
}

}  // namespace profpipe::sample::perf

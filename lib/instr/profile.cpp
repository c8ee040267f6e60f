#include "instr/profile.h"

#include <llvm/Support/MathExtras.h>

#include "support/hash_index.h"

namespace profpipe::instr {
namespace {

/// Keeps one copy of each distinct trace before it keeps a second copy of any. Among traces with as
/// many earlier copies, a hash of their contents decides.
void keep_sample(std::vector<Trace>& traces, uint64_t limit) {
  std::ranges::sort(traces);
  if (traces.size() <= limit) return;
  std::vector<std::tuple<size_t, uint64_t, size_t>> ranked;  // Earlier copies, hash and index.
  for (size_t i = 0, copies = 0; i < traces.size(); ++i) {
    copies = i > 0 && traces[i] == traces[i - 1] ? copies + 1 : 0;
    uint64_t hash = traces[i].weight;
    for (const uint64_t function : traces[i].functions) hash = mix(hash, function);
    ranked.emplace_back(copies, hash, i);
  }
  std::ranges::sort(ranked);
  ranked.resize(limit);
  std::vector<Trace> kept;
  for (const auto& [copies, hash, index] : ranked) kept.push_back(std::move(traces[index]));
  std::ranges::sort(kept);
  traces = std::move(kept);
}

}  // namespace

void Metadata::note_flags(Flags flags, kind::Origin origin) {
  Variant& variant = variants[flags & kCountingFlags];
  variant.flags |= flags & kRecordFlags;
  variant.origin = std::min(variant.origin, origin);
}

Flags Metadata::flags() const {
  const auto first =
      std::ranges::min_element(variants, {}, [](const auto& entry) { return entry.second.origin; });
  return (first == variants.end() ? 0 : first->second.flags) | (traces.empty() ? 0 : kTemporal);
}

void Metadata::add(const Metadata& other, uint64_t weight, const TraceLimits& limits) {
  for (const auto& [key, variant] : other.variants) note_flags(variant.flags, variant.origin);
  binary_ids.insert(other.binary_ids.begin(), other.binary_ids.end());
  vtables.insert(other.vtables.begin(), other.vtables.end());
  oldest_raw_version = std::min(oldest_raw_version, other.oldest_raw_version);

  if (limits.length == 0) return;
  traced_runs = llvm::SaturatingAdd(traced_runs, other.traced_runs);
  for (Trace trace : other.traces) {
    trace.weight = llvm::SaturatingMultiply(trace.weight, weight);
    trace.functions.resize(std::min<uint64_t>(trace.functions.size(), limits.length));
    if (!trace.functions.empty()) traces.push_back(std::move(trace));
  }
  if (!other.traces.empty()) keep_sample(traces, limits.traces);
}

std::string Metadata::unlike_inputs(const std::vector<std::string>& inputs) const {
  std::vector<Variant> used;
  for (const auto& [key, variant] : variants) {
    if (variant.origin != kind::kNowhere) used.push_back(variant);
  }
  if (used.size() < 2) return "";
  std::ranges::stable_sort(used, {}, &Variant::origin);
  return concat(kind::describe(used[0].origin, inputs), " is ", describe(used[0].flags), " and ",
                kind::describe(used[1].origin, inputs), " is ", describe(used[1].flags));
}

void drop_unexecuted(Profile& profile) {
  const auto is_set = [](auto value) { return value != 0; };
  const auto has_run = [&](const Record& record) {
    return record.mark != Mark::kNone || std::ranges::any_of(record.counters, is_set) ||
           std::ranges::any_of(record.bitmap, is_set);
  };
  for_each_group(profile.records, &Record::name, [&](std::span<Record> records) {
    if (std::ranges::any_of(records, has_run)) return;
    for (Record& record : records) record.name = Name::kNone;
  });
  std::erase_if(profile.records, [](const Record& record) { return record.name == Name::kNone; });
}

}  // namespace profpipe::instr

#include "sample/perf/address_records.h"

#include <llvm/ADT/StringExtras.h>

#include "sample/perf/branches/ranges.h"

namespace profpipe::sample::perf {

void write_address_records(const EventCounts& event, const AddressCounts& counts,
                           std::string_view name, Binary* binary, stream::Writer& writer) {
  using Addresses = std::initializer_list<std::pair<std::string_view, uint64_t>>;
  const auto write = [&](std::string_view kind, Addresses addresses, uint64_t count) {
    writer.record(kind, [&](stream::JsonWriter& json) {
      json.key("event").string(event.name);
      json.key("binary").string(name);
      for (const auto& [key, address] : addresses) {
        if (address != kOutside) json.key(key).string(llvm::utohexstr(address, true));
      }
      json.key("count").number(count);
    });
  };

  std::map<uint64_t, uint64_t> samples;
  for (const auto& [address, hits] : counts.hits) samples.emplace(address, hits.samples);
  for (const auto& [address, count] : samples) write("perf-address", {{"address", address}}, count);

  BranchCounts taken = split_traces(counts);
  if (binary != nullptr) keep_possible(taken, *binary);
  for (const auto& [ends, count] : taken.ranges)
    write("perf-range", {{"from", ends.first}, {"to", ends.second}}, count);
  for (const auto& [ends, count] : taken.branches)
    write("perf-branch", {{"from", ends.first}, {"to", ends.second}}, count);
}

}  // namespace profpipe::sample::perf

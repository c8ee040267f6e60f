#include "match/sample/reattachment.h"

#include <algorithm>

#include "match/sample/locations.h"
#include "match/tuning.h"

namespace profpipe::match {

/// Whether the counts of a node allow that a site of it runs so many times. A function may call the
/// same callee in a block that the profile shows to be cold, and a hot inlinee cannot belong there.
bool Reattacher::may_run(uint32_t node, Location site, uint64_t times) {
  const Name name = forest_[node].body.name;
  const auto [entry, is_first] = ceilings_.try_emplace(node);
  if (is_first) {
    const symbols::LocationTable& locations = *state_.build.locations(name);
    entry->second =
        highest_counts(counts_by_block(forest_[node].counts, locations, flags_), locations.blocks);
  }
  const uint32_t block = paths_.sites_at(name, site).front().block;
  return block == symbols::kNoBlock || entry->second[block].value_or(times) >= times;
}

/// The same holds for a wrapper that the profile shows to be cold.
bool Reattacher::may_be_entered(llvm::ArrayRef<CallPaths::Call> wrappers, uint64_t times) const {
  return std::ranges::all_of(wrappers, [&](const CallPaths::Call& call) {
    const OldProgram::Function* source = state_.profiled_as(call.callee);
    return source == nullptr || source->entries >= times;
  });
}

std::optional<uint32_t> Reattacher::reattach(const Inlinee& inlinee, uint32_t host,
                                             sample::Location near) {
  const uint64_t times = inlinee.entries / kTuning.reattachment.max_entry_ratio;
  for (size_t level = 0; level <= kTuning.reattachment.max_levels_up && host != sample::kNoBody;
       ++level) {
    const std::vector<CallPaths::Call> path =
        paths_.find(forest_[host].body.name, base_of(near, flags_), inlinee.name,
                    [&](Location site) { return may_run(host, site, times); });
    if (path.empty() || !may_be_entered(llvm::ArrayRef(path).drop_back(), times)) {
      near = forest_[host].body.site;
      host = forest_[host].body.parent;
      continue;
    }
    for (const CallPaths::Call& call : path) {
      forest_[host].has_changed = true;
      const sample::Location site = &call == &path.front() && level == 0
                                        ? with_upper_bits(call.site, near, flags_)
                                        : to_sample(call.site);
      if (&call == &path.back()) return forest_.inlinee(host, site, inlinee.name, inlinee.checksum);
      host = forest_.inlinee(host, site, call.callee, state_.build.checksum_of(call.callee, 0));
      forest_[host].estimated_entries = std::max(forest_[host].estimated_entries, inlinee.entries);
    }
  }
  return std::nullopt;
}

}  // namespace profpipe::match

#include "match/sample/reattachment.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

#include "match/sample/locations.h"
#include "match/tuning.h"

namespace profpipe::match {

/// The most that a site of a node can have run, if the node's counts limit that.
std::optional<uint64_t> Reattacher::most_runs(uint32_t node, Location site) {
  const Name name = forest_[node].body.name;
  const auto [entry, is_first] = ceilings_.try_emplace(node);
  if (is_first) {
    const symbols::LocationTable& locations = *state_.build.locations(name);
    entry->second =
        highest_counts(counts_by_block(forest_[node].counts, locations, flags_), locations.blocks);
  }
  const uint32_t block = paths_.sites_at(name, site).front().block;
  return block == symbols::kNoBlock ? std::nullopt : entry->second[block];
}

bool Reattacher::is_in_loop(Name function, Location site) {
  const auto [entry, is_first] = blocks_in_loops_.try_emplace(function);
  if (is_first) entry->second = blocks_in_loops(state_.build.locations(function)->blocks);
  const uint32_t block = paths_.sites_at(function, site).front().block;
  return block != symbols::kNoBlock && entry->second[block];
}

/// The number of calls on a path before the last that is in a loop of a new wrapper, or 0 if none
/// is. Those calls can be far rarer than that of the inlinee.
size_t Reattacher::calls_before_loop(llvm::ArrayRef<CallPaths::Call> path) {
  for (size_t i = path.size(); i-- > 1;) {
    const Name wrapper = path[i - 1].callee;
    if (state_.is_new(wrapper) && is_in_loop(wrapper, path[i].site)) return i;
  }
  return 0;
}

/// A hot inlinee cannot belong in a wrapper that the profile shows to be cold.
bool Reattacher::may_be_entered(llvm::ArrayRef<CallPaths::Call> wrappers, uint64_t times) const {
  return std::ranges::all_of(wrappers, [&](const CallPaths::Call& call) {
    const OldProgram::Function* source = state_.profiled_as(call.callee);
    return source == nullptr || source->entries >= times;
  });
}

/// A path from a site that is hot enough for the inlinee, since a function may call the same callee
/// in a cold block too. Failing that, any site that ran will do if the path leads through a loop,
/// since the loop may have moved into a helper with the call.
std::vector<CallPaths::Call> Reattacher::find_path(const Inlinee& inlinee, uint32_t host,
                                                   sample::Location near) {
  const auto from_sites_that_ran = [&](uint64_t times) {
    return paths_.find(
        forest_[host].body.name, base_of(near, flags_), inlinee.name,
        [&](Location site) { return most_runs(host, site).value_or(times) >= times; });
  };
  const uint64_t times = inlinee.entries / kTuning.reattachment.max_entry_ratio;
  std::vector<CallPaths::Call> path = from_sites_that_ran(times);
  if (path.empty() && times > 1) {
    path = from_sites_that_ran(1);
    if (calls_before_loop(path) == 0) return {};
  }
  if (path.empty()) return {};
  const auto hot_wrappers = llvm::ArrayRef(path).drop_back().drop_front(calls_before_loop(path));
  if (!may_be_entered(hot_wrappers, times)) return {};
  return path;
}

std::optional<uint32_t> Reattacher::reattach(const Inlinee& inlinee, uint32_t host,
                                             sample::Location near) {
  for (size_t level = 0; level <= kTuning.reattachment.max_levels_up && host != sample::kNoBody;
       ++level) {
    const std::vector<CallPaths::Call> path = find_path(inlinee, host, near);
    if (path.empty()) {
      near = forest_[host].body.site;
      host = forest_[host].body.parent;
      continue;
    }
    const uint64_t first_calls = most_runs(host, path.front().site).value_or(inlinee.entries);
    const size_t outer = calls_before_loop(path);
    for (const auto& [i, call] : llvm::enumerate(path)) {
      forest_[host].has_changed = true;
      const sample::Location site =
          i == 0 && level == 0 ? with_upper_bits(call.site, near, flags_) : to_sample(call.site);
      if (i + 1 == path.size()) return forest_.inlinee(host, site, inlinee.name, inlinee.checksum);
      host = forest_.inlinee(host, site, call.callee, state_.build.checksum_of(call.callee, 0));
      forest_[host].estimated_entries =
          std::max(forest_[host].estimated_entries,
                   i < outer ? std::min(first_calls, inlinee.entries) : inlinee.entries);
    }
  }
  return std::nullopt;
}

}  // namespace profpipe::match

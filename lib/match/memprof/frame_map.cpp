#include "match/memprof/frame_map.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace profpipe::match {
namespace {

std::span<const Call> calls_of(const CallTable& table, Name function) {
  const auto found = table.find(function);
  if (found == table.end()) return {};
  return found->second;
}

std::span<const Call> calls_at(std::span<const Call> calls, CallSite site) {
  return std::ranges::equal_range(calls, site, {}, site_of);
}

}  // namespace

FrameMap::FrameMap(const MatchState& state, const CallTable& profiled, const CallTable& old_calls,
                   const CallTable& new_calls)
    : state_(state),
      profiled_(profiled),
      old_calls_(old_calls),
      new_calls_(new_calls),
      maps_(state) {}

std::span<const Call> FrameMap::new_calls_at(Name function, CallSite site) const {
  return calls_at(calls_of(new_calls_, function), site);
}

bool FrameMap::fits(Name function, CallSite site) const {
  if (!new_calls_.empty()) return !new_calls_at(function, site).empty();
  const symbols::LocationTable* locations = state_.build.locations(function);
  if (locations == nullptr || state_.has_probes) return state_.build.find(function) != nullptr;
  return std::ranges::binary_search(locations->sites, site.first, {}, &symbols::Site::offset);
}

Name FrameMap::successor_of(Name function, const Move* caller) const {
  if (caller != nullptr && state_.pairs.is_split(function)) {
    for (const Call& call : new_calls_at(caller->function, caller->site)) {
      if (llvm::is_contained(state_.pairs.successors(function), call.callee)) return call.callee;
    }
  }
  return state_.pairs.renamed(function);
}

const std::map<CallSite, CallSite>& FrameMap::moves_of(Name from, Name to) {
  const auto [entry, is_new] = moves_.try_emplace({from, to});
  if (!is_new) return entry->second;
  const std::span<const Call> profiled = calls_of(profiled_, from);
  const std::span<const Call> listed = calls_of(old_calls_, from);
  const std::span<const Call> current = calls_of(new_calls_, to);
  const auto has_profiled_calls = [&](std::span<const Call> calls) {
    return llvm::all_of(profiled,
                        [&](const Call& call) { return !calls_at(calls, site_of(call)).empty(); });
  };
  entry->second = map_calls(
      {from, *state_.build.find(to), listed.empty() ? profiled : listed, current, !listed.empty()},
      state_, maps_);
  // The profile may lack frames, or name a callee otherwise than the source does. If all its calls
  // still exist and none was seen to move, the rest have stayed too.
  const auto has_stayed = [](const auto& move) { return move.first == move.second; };
  if (listed.empty() && has_profiled_calls(current) && llvm::all_of(entry->second, has_stayed)) {
    for (const Call& call : profiled) entry->second[site_of(call)] = site_of(call);
  }
  return entry->second;
}

FrameMap::Move FrameMap::move(Name function, CallSite site, const Move* caller) {
  const Name to = successor_of(function, caller);
  if (!state_.pairs.is_paired(function) || state_.build.find(to) == nullptr)
    return {to, site, false};
  if (new_calls_.empty()) {
    const std::optional<uint32_t> offset = aligned_offset(state_, maps_, function, to, site.first);
    if (!offset) return {to, {site.first, kLostColumn}, false};
    return {to, {*offset, site.second}, fits(to, {*offset, site.second})};
  }
  const std::map<CallSite, CallSite>& moves = moves_of(function, to);
  if (const auto found = moves.find(site); found != moves.end()) return {to, found->second, true};
  return {to, {site.first, fits(to, site) ? kLostColumn : site.second}, false};
}

}  // namespace profpipe::match

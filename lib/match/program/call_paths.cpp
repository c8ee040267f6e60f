#include "match/program/call_paths.h"

#include <algorithm>

#include "match/tuning.h"

namespace profpipe::match {
namespace {

uint64_t distance(Location a, Location b) {
  return std::max(a.key(), b.key()) - std::min(a.key(), b.key());
}

}  // namespace

std::span<const symbols::Site> CallPaths::sites_at(Name caller, Location location) const {
  const symbols::LocationTable* locations = build_.locations(caller);
  if (locations == nullptr) return {};
  return std::ranges::equal_range(locations->sites, location.key(), {}, &symbols::Site::key);
}

bool CallPaths::can_call(Name caller, Location location, Name callee) const {
  return std::ranges::any_of(sites_at(caller, location), [&](const symbols::Site& site) {
    return site.callee == callee || site.calls_indirectly;
  });
}

const CallPaths::Calls& CallPaths::calls_of(Name caller) {
  const auto [entry, is_new] = calls_.try_emplace(caller);
  if (const symbols::LocationTable* locations = build_.locations(caller);
      is_new && locations != nullptr) {
    for (const symbols::Site& site : locations->sites) {
      if (site.callee != Name::kNone) entry->second[site.callee].push_back(location_of(site));
    }
  }
  return entry->second;
}

std::optional<Location> CallPaths::nearest_call(Name caller, Location near, Name callee,
                                                SiteFilter accepts) {
  const Calls& calls = calls_of(caller);
  const auto found = calls.find(callee);
  if (found == calls.end()) return std::nullopt;
  const std::vector<Location>& sites = found->second;
  auto after = std::ranges::lower_bound(sites, near);
  auto before = after;
  for (size_t left = std::min(sites.size(), kTuning.reattachment.search_budget); left > 0; --left) {
    const bool goes_back =
        after == sites.end() ||
        (before != sites.begin() && distance(before[-1], near) <= distance(*after, near));
    if (const Location site = goes_back ? *--before : *after++; accepts(site)) return site;
  }
  return std::nullopt;
}

/// Searches for a path of exactly `calls` calls, and appends it in reverse order.
bool CallPaths::search(Name caller, Location near, Name callee, SiteFilter accepts, size_t calls,
                       size_t& budget, std::vector<Call>& path) {
  if (calls == 1) {
    const std::optional<Location> site = nearest_call(caller, near, callee, accepts);
    if (site) path.push_back({*site, callee});
    return site.has_value();
  }
  const symbols::LocationTable* locations = build_.locations(caller);
  if (locations == nullptr) return false;
  // Visit the sites in order of their distance from `near`.
  const std::vector<symbols::Site>& sites = locations->sites;
  auto after = std::ranges::lower_bound(sites, near.key(), {}, &symbols::Site::key);
  for (auto before = after; budget > 0 && (before != sites.begin() || after != sites.end());) {
    --budget;
    const bool goes_back = after == sites.end() ||
                           (before != sites.begin() && distance(location_of(before[-1]), near) <
                                                           distance(location_of(*after), near));
    const symbols::Site& site = goes_back ? *--before : *after++;
    if (site.callee == Name::kNone || site.callee == caller || !accepts(location_of(site)) ||
        !search(site.callee, {}, callee, any_site, calls - 1, budget, path))
      continue;
    path.push_back({location_of(site), site.callee});
    return true;
  }
  return false;
}

std::vector<CallPaths::Call> CallPaths::find(Name caller, Location near, Name callee,
                                             SiteFilter may_start) {
  std::vector<Call> path;
  size_t budget = kTuning.reattachment.search_budget;
  for (size_t calls = 1; calls <= kTuning.reattachment.max_path_calls; ++calls) {
    if (search(caller, near, callee, may_start, calls, budget, path)) break;
  }
  std::ranges::reverse(path);
  return path;
}

}  // namespace profpipe::match

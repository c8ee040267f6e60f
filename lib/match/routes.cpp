#include "match/routes.h"

#include <algorithm>

namespace profpipe::match {
namespace {

/// How many sites one search may look at.
constexpr size_t kSearchBudget = 2000;

uint64_t distance(Location a, Location b) {
  return std::max(a.key(), b.key()) - std::min(a.key(), b.key());
}

}  // namespace

std::span<const symbols::Site> Routes::sites_at(Name caller, Location location) const {
  const symbols::Outline* outline = build_.outline(caller);
  if (outline == nullptr) return {};
  return std::ranges::equal_range(outline->sites, location.key(), {}, &symbols::Site::place);
}

bool Routes::can_call(Name caller, Location location, Name callee) const {
  return std::ranges::any_of(sites_at(caller, location), [&](const symbols::Site& site) {
    return site.callee == callee || site.calls_indirectly;
  });
}

const Routes::Calls& Routes::calls_of(Name caller) {
  const auto [place, is_new] = calls_.try_emplace(caller);
  if (const symbols::Outline* outline = build_.outline(caller); is_new && outline != nullptr) {
    for (const symbols::Site& site : outline->sites) {
      if (site.callee != Name::kNone) place->second[site.callee].push_back(location_of(site));
    }
  }
  return place->second;
}

std::optional<Location> Routes::nearest_call(Name caller, Location near, Name callee) {
  const Calls& calls = calls_of(caller);
  const auto found = calls.find(callee);
  if (found == calls.end()) return std::nullopt;
  const std::vector<Location>& sites = found->second;
  const auto after = std::ranges::lower_bound(sites, near);
  if (after == sites.begin()) return *after;
  return after == sites.end() || distance(after[-1], near) <= distance(*after, near) ? after[-1]
                                                                                     : *after;
}

/// Looks for a route of exactly `calls` calls, and appends it backwards.
bool Routes::search(Name caller, Location near, Name callee, size_t calls, size_t& budget,
                    std::vector<Call>& route) {
  if (calls == 1) {
    const std::optional<Location> site = nearest_call(caller, near, callee);
    if (site) route.push_back({*site, callee});
    return site.has_value();
  }
  const symbols::Outline* outline = build_.outline(caller);
  if (outline == nullptr) return false;
  // Outwards from `near`, in both directions.
  const std::vector<symbols::Site>& sites = outline->sites;
  auto after = std::ranges::lower_bound(sites, near.key(), {}, &symbols::Site::place);
  for (auto before = after; budget > 0 && (before != sites.begin() || after != sites.end());) {
    --budget;
    const bool goes_back = after == sites.end() ||
                           (before != sites.begin() && distance(location_of(before[-1]), near) <
                                                           distance(location_of(*after), near));
    const symbols::Site& site = goes_back ? *--before : *after++;
    if (site.callee == Name::kNone || site.callee == caller ||
        !search(site.callee, {}, callee, calls - 1, budget, route))
      continue;
    route.push_back({location_of(site), site.callee});
    return true;
  }
  return false;
}

std::vector<Routes::Call> Routes::find(Name caller, Location near, Name callee, size_t most_calls) {
  std::vector<Call> route;
  size_t budget = kSearchBudget;
  for (size_t calls = 1;
       calls <= most_calls && !search(caller, near, callee, calls, budget, route);)
    ++calls;
  std::ranges::reverse(route);
  return route;
}

}  // namespace profpipe::match

#include "match/align/location_map.h"

#include <llvm/ADT/DenseSet.h>

#include <algorithm>

#include "match/align/body_alignment.h"

namespace profpipe::match {

LocationMap::LocationMap(MatchState& state, const ProfiledBody& body,
                         const Build::Function& function) {
  const Anchors anchors = anchors_of(function.locations);
  const Anchors& old_anchors = body.anchors;
  const auto [aligned, is_identity] = align_body(state, body, function, anchors);
  if (is_identity) return;

  // An unaligned location moves with the preceding aligned one, in case optimization recreates it,
  // unless that would put its counts on other code.
  llvm::DenseSet<uint64_t> taken;
  for (const Anchor& anchor : anchors) taken.insert(anchor.location.key());
  uint32_t shift = 0;
  for (size_t i = 0; i < aligned.size(); ++i) {
    const Location from = old_anchors[i].location;
    if (aligned[i] != kUnaligned) {
      shift = anchors[aligned[i]].location.offset - from.offset;
      moves_.push_back({from, {anchors[aligned[i]].location}});
      continue;
    }
    if (state.is_line_zero(function, from)) {
      moves_.push_back({from, {from, false}});
      continue;
    }
    const Location near{(from.offset + shift) & symbols::kMaxOffset, from.discriminator};
    const bool has_room = (!state.has_probes || body.checksum == function.locations.checksum) &&
                          taken.insert(near.key()).second;
    moves_.push_back({from, {has_room ? std::optional(near) : std::nullopt, false}});
  }
}

LocationMap::Move LocationMap::operator()(Location from) const {
  if (moves_.empty()) return {from};
  const auto found = std::ranges::lower_bound(moves_, from, {}, &std::pair<Location, Move>::first);
  if (found == moves_.end() || found->first != from) return {std::nullopt, false};
  return found->second;
}

const LocationMap& LocationMaps::operator[](uint32_t body) {
  std::optional<LocationMap>& map = maps_[body];
  if (map) return *map;
  const ProfiledBody& old = state_.old.bodies()[body];
  const Name name = state_.pairs.renamed(old.name);
  if (state_.build.locations(name) == nullptr) return map.emplace();
  return map.emplace(state_, old, *state_.build.find(name));
}

}  // namespace profpipe::match

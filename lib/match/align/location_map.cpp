#include "match/align/location_map.h"

#include <llvm/ADT/DenseSet.h>

#include <algorithm>

#include "match/align/body_alignment.h"
#include "match/align/doubt.h"
#include "support/parallel.h"

namespace profpipe::match {

LocationMap::LocationMap(const MatchState& state, const ProfiledBody& body,
                         const Build::Function& function) {
  const Anchors anchors = anchors_of(function.locations);
  const Alignment alignment = align_body(state, body, function, anchors);
  const std::optional<uint32_t> line_zero = line_zero_of(state, body, function);
  const std::vector<bool> is_in_doubt = anchors_in_doubt(state, body, function, anchors, alignment);
  is_unchanged_ = alignment.is_unchanged;
  lines_ = alignment.lines;

  // An unaligned location stays on its line if that is known, and otherwise moves with the
  // preceding aligned one. It is kept in case optimization recreates it, unless other code is
  // there.
  llvm::DenseSet<uint64_t> taken;
  for (const Anchor& anchor : anchors) taken.insert(anchor.location.key());
  std::vector<uint32_t> limits(body.anchors.size() + 1, symbols::kMaxOffset);
  for (size_t i = body.anchors.size(); i-- > 0;) {
    const uint32_t target = alignment.targets[i];
    limits[i] = target == kUnaligned ? limits[i + 1] : anchors[target].location.offset;
  }
  uint32_t shift = 0;
  for (const auto& [anchor, target, offset] :
       llvm::zip(body.anchors, alignment.targets, alignment.offsets)) {
    const Location from = anchor.location;
    std::optional<Location> to = from;
    if (from.offset == line_zero && function.line != 0) {
      to->offset = symbols::offset_of(0, function.line);
    } else if (is_unchanged_ || state.is_line_zero(function, from)) {
      to->offset = offset.value_or(from.offset);
    } else if (target == kUnaligned && from == Location{} && !state.has_probes) {
      if (llvm::is_contained(alignment.targets, 0) && anchors.front().location == from) to.reset();
      taken.insert(from.key());
    } else if (is_in_doubt[&anchor - body.anchors.data()]) {
      to.reset();
    } else if (target != kUnaligned) {
      to = anchors[target].location;
      shift = to->offset - from.offset;
    } else {
      to->offset = offset.value_or((from.offset + shift) & symbols::kMaxOffset);
      if ((!offset && to->offset > limits[&anchor - body.anchors.data()]) ||
          (state.has_probes && body.checksum != function.locations.checksum) ||
          !taken.insert(to->key()).second)
        to.reset();
    }
    moves_.emplace_back(from, to);
  }
  if (llvm::all_of(moves_, [](const auto& move) { return move.first == move.second; })) moves_ = {};
}

std::optional<Location> LocationMap::operator()(Location from) const {
  if (moves_.empty()) return from;
  const auto found = std::ranges::lower_bound(moves_, from, {}, &Move::first);
  if (found == moves_.end() || found->first != from) return std::nullopt;
  return found->second;
}

LocationMaps::LocationMaps(const MatchState& state)
    : state_(state), maps_(state.old.bodies().size()) {
  for_each_index(maps_.size(), state.threads, [&](size_t i, unsigned) {
    const ProfiledBody& body = state.old.bodies()[i];
    for (const Name name : state.pairs.successors(body.name)) {
      maps_[i].push_back(state.is_repaired || state.build.locations(name) == nullptr
                             ? LocationMap()
                             : LocationMap(state, body, *state.build.find(name)));
    }
    if (maps_[i].empty()) maps_[i].emplace_back();
  });
}

const LocationMap& LocationMaps::find(uint32_t body, Name successor) const {
  const llvm::ArrayRef<Name> successors = state_.pairs.successors(state_.old.bodies()[body].name);
  const auto* found = llvm::find(successors, successor);
  return maps_[body][found == successors.end() ? 0 : found - successors.begin()];
}

}  // namespace profpipe::match

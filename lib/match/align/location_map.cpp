#include "match/align/location_map.h"

#include <llvm/ADT/DenseSet.h>

#include <algorithm>
#include <map>

#include "match/align/body_alignment.h"
#include "match/tuning.h"
#include "support/parallel.h"

namespace profpipe::match {
namespace {

/// For each old anchor, whether it is far hotter than most others of its new block. The loader
/// takes the hottest line for the whole block, so a line that now runs less often would mislead it.
std::vector<bool> outliers(const ProfiledBody& body, const Anchors& anchors,
                           const Alignment& alignment) {
  std::map<uint32_t, std::vector<size_t>> by_block;
  for (const auto& [index, target] : llvm::enumerate(alignment.targets)) {
    if (target != kUnaligned && anchors[target].block != symbols::kNoBlock &&
        body.anchors[index].count > 0)
      by_block[anchors[target].block].push_back(index);
  }
  std::vector<bool> result(body.anchors.size());
  const auto count_of = [&](size_t index) { return *body.anchors[index].count; };
  for (auto& [block, indexes] : by_block) {
    std::ranges::sort(indexes, {}, count_of);
    const uint64_t median = count_of(indexes[indexes.size() / 2]);
    for (const size_t index : indexes) {
      result[index] = body.anchors[index].callees.empty() &&
                      count_of(index) / kTuning.alignment.outlier_ratio > median;
    }
  }
  return result;
}

/// For each old anchor, whether neither the diff nor a call nearby has placed it.
std::vector<bool> unsupported(const MatchState& state, const ProfiledBody& body,
                              const Anchors& anchors, const Alignment& alignment) {
  std::vector<bool> result(body.anchors.size());
  std::vector<uint32_t> placed = {0};
  for (const auto& [anchor, target, offset] :
       llvm::zip(body.anchors, alignment.targets, alignment.offsets)) {
    const auto is_called = [&, target = target](Name callee) {
      return llvm::is_contained(anchors[target].callees, state.counterpart(callee));
    };
    if (offset || (target != kUnaligned && llvm::any_of(anchor.callees, is_called)))
      placed.push_back(anchor.location.offset);
  }
  const uint32_t reach = kTuning.alignment.max_lines_from_call;
  for (const auto& [index, anchor] : llvm::enumerate(body.anchors)) {
    const uint32_t offset = anchor.location.offset;
    const auto nearest = std::ranges::lower_bound(placed, offset - std::min(offset, reach));
    result[index] = nearest == placed.end() || *nearest > offset + reach;
  }
  return result;
}

/// For each old anchor of a large function, whether its count would do more harm than good.
/// Optimized symbols have neither control flow nor opcodes, so they place fewer lines.
std::vector<bool> anchors_in_doubt(const MatchState& state, const ProfiledBody& body,
                                   const Build::Function& function, const Anchors& anchors,
                                   const Alignment& alignment) {
  if (alignment.is_unchanged || body.anchors.size() < kTuning.alignment.min_anchors_for_doubt)
    return std::vector<bool>(body.anchors.size());
  return function.is_optimized ? unsupported(state, body, anchors, alignment)
                               : outliers(body, anchors, alignment);
}

}  // namespace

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
      maps_[i].push_back(state.build.locations(name) == nullptr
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

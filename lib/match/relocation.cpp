#include "match/relocation.h"

#include <llvm/ADT/DenseSet.h>

#include <algorithm>

#include "match/alignment.h"

namespace profpipe::match {

Relocation::Relocation(Programs& programs, const Sketch& sketch, const Build::Function& function)
    : flags_(programs.flags) {
  const Spots spots = spots_of(function.outline);
  const Spots& old_spots = sketch.spots;
  const auto [aligned, is_intact] = programs.align(sketch, function, spots);
  if (is_intact) return;

  // What found no place moves with its neighbours, in case optimization brings the location back.
  llvm::DenseSet<uint64_t> taken;
  for (const Spot& spot : spots) taken.insert(spot.location.key());
  uint32_t shift = 0;
  for (size_t i = 0; i < aligned.size(); ++i) {
    const Location from = old_spots[i].location;
    if (aligned[i] != kUnaligned) {
      shift = spots[aligned[i]].location.offset - from.offset;
      moves_.push_back({from, {spots[aligned[i]].location}});
      continue;
    }
    if (programs.is_line_zero(function, from)) {
      moves_.push_back({from, {from, false}});
      continue;
    }
    const Location near{(from.offset + shift) & sample::kMaxOffset, from.discriminator};
    const bool has_room =
        (!programs.has_probes() || sketch.checksum == function.outline.checksum) &&
        taken.insert(near.key()).second;
    moves_.push_back({from, {has_room ? std::optional(near) : std::nullopt, false}});
  }
}

Relocation::Move Relocation::operator()(Location from) const {
  if (moves_.empty()) return {from};
  const Location base = base_of(from, flags_);
  const auto found = std::ranges::lower_bound(moves_, base, {}, &std::pair<Location, Move>::first);
  if (found == moves_.end() || found->first != base) return {std::nullopt, false};
  Move move = found->second;
  if (move.to) move.to = with_upper_bits(*move.to, from, flags_);
  return move;
}

const Relocation& Relocations::operator[](uint32_t sketch) {
  std::optional<Relocation>& relocation = known_[sketch];
  if (relocation) return *relocation;
  const Sketch& old = programs_.old.sketches()[sketch];
  const Name name = programs_.pairs.renamed(old.name);
  if (programs_.build.outline(name) == nullptr) return relocation.emplace();
  return relocation.emplace(programs_, old, *programs_.build.find(name));
}

}  // namespace profpipe::match

#include "match/instr/loop_votes.h"

#include <algorithm>

namespace profpipe::match {
namespace {

using symbols::kNoIndex;

double runs_per(const ProfiledFunction& function, uint32_t block, uint64_t entries) {
  return static_cast<double>(function.flow.blocks[block]) /
         static_cast<double>(std::max<uint64_t>(1, entries));
}

}  // namespace

void LoopVotes::add(uint32_t block, const OldSite& origin, double weight) {
  const uint32_t header = layout_.blocks[block].loop;
  const uint32_t old_header = origin.function->layout->blocks[origin.site().block].loop;
  if (header == kNoIndex || old_header == kNoIndex) return;
  std::vector<Vote>& votes = votes_[header];
  auto known = std::ranges::find_if(votes, [&](const Vote& other) {
    return other.function == origin.function && other.header == old_header;
  });
  if (known == votes.end()) known = votes.insert(known, {origin.function, old_header, 0});
  known->weight += weight;
}

bool LoopVotes::is_within(uint32_t loop, uint32_t outer) const {
  for (size_t depth = 0; loop != kNoIndex && depth < kInstrTuning.loops.max_depth; ++depth) {
    if (loop == outer) return true;
    loop = layout_.blocks[loop].outer_loop;
  }
  return false;
}

std::vector<Trips> LoopVotes::bounds(const ProfiledFunction* predecessor) const {
  struct Heir {
    uint32_t header = kNoIndex;
    double weight = 0;
  };
  std::vector<Trips> trips(layout_.blocks.size());
  std::map<std::pair<const ProfiledFunction*, uint32_t>, Heir> heirs;  // Of each old loop.
  for (const auto& [header, votes] : votes_) {
    const Vote& best = *std::ranges::max_element(votes, {}, &Vote::weight);
    const uint64_t entries = best.function->forward_entries[best.header];
    trips[header] = Trips::near(std::max(1.0, runs_per(*best.function, best.header, entries)));
    Heir& heir = heirs[{best.function, best.header}];
    const bool is_closer = best.weight > heir.weight;
    if (is_within(header, heir.header)) trips[is_closer ? heir.header : header].least = 1;
    if (is_closer) heir = {header, best.weight};
  }
  for (const auto& [old_loop, heir] : heirs) {
    if (old_loop.first == predecessor)
      trips[heir.header].header = runs_per(*predecessor, old_loop.second, predecessor->entries());
  }
  return trips;
}

}  // namespace profpipe::match

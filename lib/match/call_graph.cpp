#include "match/call_graph.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

#include "match/alignment.h"

namespace profpipe::match {
namespace {

// Bounds on the work for one function. Relatives that it shares with many others say little anyway.
constexpr size_t kMostRelatives = 16;
constexpr size_t kMostNeighbours = 24;
constexpr size_t kMostCompared = 256;

/// A checksum counts the edges in bits 32 to 47, at four bytes each. Few edges are no fingerprint.
bool is_distinctive(uint64_t checksum) { return (checksum >> 32 & 0xffff) >= 4 * 6; }

}  // namespace

void CallGraph::Relation::finish(const names::Order& order) {
  std::ranges::sort(entries_, {}, [&](const auto& entry) {
    return std::pair(entry.first, order.rank(entry.second));
  });
  entries_.erase(std::ranges::unique(entries_).begin(), entries_.end());
}

std::span<const std::pair<uint64_t, Name>> CallGraph::Relation::operator[](uint64_t key) const {
  return std::ranges::equal_range(entries_, key, {}, &std::pair<uint64_t, Name>::first);
}

bool CallGraph::Relation::has(uint64_t key, Name value, const names::Order& order) const {
  return std::ranges::binary_search((*this)[key], value, std::cref(order),
                                    &std::pair<uint64_t, Name>::second);
}

CallGraph::CallGraph(Programs& programs) : programs_(programs) {
  for (const Build::Function& function : programs.build.functions()) {
    for (const symbols::Site& site : function.outline.sites) {
      if (site.callee == Name::kNone || function.is_contested) continue;
      callees_.add(names::index(function.name), site.callee);
      callers_.add(names::index(site.callee), function.name);
    }
    if (is_distinctive(function.outline.checksum))
      by_checksum_.add(function.outline.checksum, function.name);
  }
  for (Relation* relation : {&callees_, &callers_, &by_checksum_}) relation->finish(programs.order);
}

void CallGraph::vote(Name caller) {
  const Pairs& pairs = programs_.pairs;
  const Sketch& sketch = *programs_.old.sketch(caller);
  const Build::Function& function = *programs_.build.find(pairs.target(caller));
  const Spots spots = spots_of(function.outline);
  const std::vector<uint32_t> aligned = programs_.align(sketch, function, spots).places;
  for (const Name callee : programs_.old[caller].callees) votes_.erase({caller, callee});
  for (size_t i = 0; i < aligned.size(); ++i) {
    if (aligned[i] == kUnaligned) continue;
    for (const Name callee : sketch.spots[i].callees) {
      if (pairs.is_paired(callee)) continue;
      std::vector<Name>& votes = votes_[{caller, callee}];
      for (const Name other :
           llvm::ArrayRef(spots[aligned[i]].callees).take_front(kMostRelatives)) {
        if (votes.size() < kMostRelatives && !llvm::is_contained(votes, other))
          votes.push_back(other);
      }
    }
  }
}

void CallGraph::refresh() {
  const Pairs& pairs = programs_.pairs;
  for (const OldProgram::Function& caller : programs_.old.functions()) {
    if (!pairs.is_paired(caller.name) ||
        programs_.build.outline(pairs.target(caller.name)) == nullptr)
      continue;
    const size_t unpaired = llvm::count_if(caller.callees, [&](Name callee) {
      return programs_.old.has(callee) && !pairs.is_paired(callee);
    });
    if (unpaired > 0 && std::exchange(unpaired_callees_[caller.name], unpaired) != unpaired)
      vote(caller.name);
  }
}

/// The callers of `from` that are paired with a function whose calls are known.
std::vector<Name> CallGraph::placed_callers(Name from) const {
  std::vector<Name> callers;
  for (const Name caller : llvm::ArrayRef(programs_.old[from].callers).take_front(kMostCompared)) {
    const Name target = programs_.pairs.target(caller);
    if (callers.size() < kMostRelatives && target != Name::kNone &&
        programs_.build.outline(target) != nullptr)
      callers.push_back(caller);
  }
  return callers;
}

void CallGraph::find_neighbours(Name from, std::vector<Name>& found) const {
  const auto offer = [&](std::span<const std::pair<uint64_t, Name>> entries) {
    if (entries.size() > kMostNeighbours) return;
    for (const auto& [key, name] : entries) found.push_back(name);
  };
  for (const Name caller : placed_callers(from)) {
    if (const auto votes = votes_.find({caller, from}); votes != votes_.end())
      llvm::append_range(found, votes->second);
    offer(callees_[names::index(programs_.pairs.target(caller))]);
  }
  for (const Name callee : llvm::ArrayRef(programs_.old[from].callees).take_front(kMostRelatives)) {
    if (const Name target = programs_.counterpart(callee); target != Name::kNone)
      offer(callers_[names::index(target)]);
  }
  if (const Sketch* sketch = programs_.old.sketch(from)) offer(by_checksum_[sketch->checksum]);
}

/// A profile lacks the calls that never ran or were optimized away, so extra new ones count little.
float CallGraph::callee_likeness(Name from, Name to) {
  const auto old_callees = llvm::ArrayRef(programs_.old[from].callees).take_front(kMostRelatives);
  const auto new_callees = callees_[names::index(to)];
  if (old_callees.empty()) return new_callees.empty() ? 0.6F : 0.3F;
  float found = 0;
  for (const Name callee : old_callees) {
    const Name target = programs_.counterpart(callee);
    const Token base = programs_.lexicon.base(callee);
    if (target != Name::kNone && callees_.has(names::index(to), target, programs_.order)) {
      found += 1;
    } else if (base != kNoToken &&
               llvm::any_of(new_callees.first(std::min(new_callees.size(), kMostCompared)),
                            [&](const auto& entry) {
                              return programs_.lexicon.base(entry.second) == base;
                            })) {
      found += 0.7F;
    }
  }
  const auto extra = static_cast<float>(
      new_callees.size() - std::min(new_callees.size(), programs_.old[from].callees.size()));
  return found / (static_cast<float>(old_callees.size()) + 0.25F * extra);
}

/// By the locations that are still there, and by length.
float CallGraph::body_likeness(const Sketch& sketch, const symbols::Outline& outline) const {
  if (programs_.has_probes() && sketch.checksum == outline.checksum) return 1;
  const auto line = [&](uint32_t offset) { return signed_offset(offset, programs_.has_probes()); };
  float compared = 0;
  float present = 0;
  for (const Spot& spot : llvm::ArrayRef(sketch.spots).take_front(kMostCompared)) {
    const auto site =
        std::ranges::lower_bound(outline.sites, spot.location.key(), {}, &symbols::Site::place);
    const bool is_there = site != outline.sites.end() && site->place() == spot.location.key();
    if (!is_there && line(spot.location.offset) <= 0) continue;
    compared += 1;
    if (is_there)
      present += spot.shape == 0 || site->shape == 0 || spot.shape == site->shape ? 1 : 0.4F;
  }
  const auto length = [&](const auto& list, const auto& offset_of) {
    const auto end = std::ranges::partition_point(
        list, [&](const auto& entry) { return line(offset_of(entry)) >= 0; });
    return 2 + static_cast<float>(end == list.begin() ? 0 : offset_of(end[-1]));
  };
  const float old_length =
      length(sketch.spots, [](const Spot& spot) { return spot.location.offset; });
  const float new_length =
      length(outline.sites, [](const symbols::Site& site) { return site.offset; });
  return (std::min(old_length, new_length) / std::max(old_length, new_length) +
          (present + 0.5F) / (compared + 1)) /
         2;
}

void CallGraph::weigh(Name from, Name to, Evidence& evidence) {
  if (const std::vector<Name> callers = placed_callers(from); !callers.empty()) {
    const auto share = [&](const auto& holds) {
      return static_cast<float>(llvm::count_if(callers, holds)) /
             static_cast<float>(callers.size());
    };
    evidence.callers = share([&](Name caller) {
      return callees_.has(names::index(programs_.pairs.target(caller)), to, programs_.order);
    });
    evidence.call_sites = share([&](Name caller) {
      const auto votes = votes_.find({caller, from});
      return votes != votes_.end() && llvm::is_contained(votes->second, to);
    });
  }
  const Sketch* sketch = programs_.old.sketch(from);
  const symbols::Outline* outline = programs_.build.outline(to);
  if (sketch == nullptr || outline == nullptr) return;
  evidence.callees = callee_likeness(from, to);
  evidence.body = body_likeness(*sketch, *outline);
}

}  // namespace profpipe::match

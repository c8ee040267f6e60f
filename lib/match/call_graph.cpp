#include "match/call_graph.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <numeric>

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

CallGraph::Relation::Relation(const std::vector<std::pair<Name, Name>>& entries,
                              const Programs& programs)
    : starts_(programs.pool.size() + 2), values_(entries.size()) {
  for (const auto& [key, value] : entries) ++starts_[names::index(key) + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (const auto& [key, value] : entries) values_[starts_[names::index(key) + 1]++] = value;
  for (size_t i = 0; i < programs.pool.size(); ++i) {
    std::sort(values_.begin() + starts_[i], values_.begin() + starts_[i + 1],
              std::cref(programs.order));
  }
}

CallGraph::CallGraph(Programs& programs) : programs_(programs) {
  std::vector<std::pair<Name, Name>> calls;
  for (const Build::Function& function : programs.build.functions()) {
    if (function.is_contested) continue;
    const size_t first = calls.size();
    for (const symbols::Site& site : function.outline.sites) {
      if (site.callee != Name::kNone) calls.emplace_back(function.name, site.callee);
    }
    std::sort(calls.begin() + first, calls.end());
    calls.erase(std::unique(calls.begin() + first, calls.end()), calls.end());
    if (is_distinctive(function.outline.checksum))
      by_checksum_[function.outline.checksum].push_back(function.name);
  }
  callees_ = Relation(calls, programs);
  for (auto& [caller, callee] : calls) std::swap(caller, callee);
  callers_ = Relation(calls, programs);
}

bool CallGraph::calls(Name caller, Name callee) const {
  const llvm::ArrayRef<Name> callees = callees_[caller];
  return callees.size() <= kMostCompared
             ? llvm::is_contained(callees, callee)
             : std::ranges::binary_search(callees, callee, std::cref(programs_.order));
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
      auto& votes = votes_[{caller, callee}];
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

CallGraph::Surroundings CallGraph::surroundings(Name from) const {
  Surroundings result{from, {}};
  for (const Name caller : llvm::ArrayRef(programs_.old[from].callers).take_front(kMostCompared)) {
    const Name now = programs_.pairs.target(caller);
    if (result.callers.size() == kMostRelatives || now == Name::kNone ||
        programs_.build.outline(now) == nullptr)
      continue;
    const auto votes = votes_.find({caller, from});
    result.callers.push_back({now, votes == votes_.end() ? llvm::ArrayRef<Name>() : votes->second});
  }
  return result;
}

void CallGraph::find_neighbours(const Surroundings& from, std::vector<Name>& found) const {
  const auto offer = [&](llvm::ArrayRef<Name> names) {
    if (names.size() <= kMostNeighbours) llvm::append_range(found, names);
  };
  for (const Surroundings::Caller& caller : from.callers) {
    offer(caller.in_its_place);
    offer(callees_[caller.now]);
  }
  for (const Name callee :
       llvm::ArrayRef(programs_.old[from.name].callees).take_front(kMostRelatives)) {
    if (const Name target = programs_.counterpart(callee); target != Name::kNone)
      offer(callers_[target]);
  }
  const Sketch* sketch = programs_.old.sketch(from.name);
  if (const auto twins = by_checksum_.find(sketch != nullptr ? sketch->checksum : 0);
      twins != by_checksum_.end())
    offer(twins->second);
}

/// A profile lacks the calls that never ran or were optimized away, so extra new ones count little.
float CallGraph::callee_likeness(Name from, Name to) {
  const auto old_callees = llvm::ArrayRef(programs_.old[from].callees).take_front(kMostRelatives);
  const auto new_callees = callees_[to];
  if (old_callees.empty()) return new_callees.empty() ? 0.6F : 0.3F;
  float found = 0;
  for (const Name callee : old_callees) {
    const Name target = programs_.counterpart(callee);
    const Token base = programs_.lexicon.base(callee);
    if (target != Name::kNone && calls(to, target)) {
      found += 1;
    } else if (base != kNoToken &&
               llvm::any_of(new_callees.take_front(kMostCompared),
                            [&](Name other) { return programs_.lexicon.base(other) == base; })) {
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

void CallGraph::weigh(const Surroundings& from, Name to, Evidence& evidence) {
  if (!from.callers.empty()) {
    const auto share = [&](const auto& holds) {
      return static_cast<float>(llvm::count_if(from.callers, holds)) /
             static_cast<float>(from.callers.size());
    };
    evidence.callers =
        share([&](const Surroundings::Caller& caller) { return calls(caller.now, to); });
    evidence.call_sites = share([&](const Surroundings::Caller& caller) {
      return llvm::is_contained(caller.in_its_place, to);
    });
  }
  const Sketch* sketch = programs_.old.sketch(from.name);
  const symbols::Outline* outline = programs_.build.outline(to);
  if (sketch == nullptr || outline == nullptr) return;
  evidence.callees = callee_likeness(from.name, to);
  evidence.body = body_likeness(*sketch, *outline);
}

}  // namespace profpipe::match

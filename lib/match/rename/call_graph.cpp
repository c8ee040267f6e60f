#include "match/rename/call_graph.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <numeric>

#include "match/align/body_alignment.h"
#include "match/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kStructure = kTuning.structure;

/// Whether a probe checksum describes enough edges to identify a function. Bits 32 to 47 hold the
/// size of the edge list, at four bytes for each edge.
bool is_distinctive(uint64_t checksum) {
  return (checksum >> 32 & 0xffff) >= 4 * kStructure.min_checksum_edges;
}

}  // namespace

CallGraph::Relation::Relation(const std::vector<std::pair<Name, Name>>& entries,
                              const MatchState& state)
    : starts_(state.pool.size() + 2), values_(entries.size()) {
  for (const auto& [key, value] : entries) ++starts_[names::index(key) + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (const auto& [key, value] : entries) values_[starts_[names::index(key) + 1]++] = value;
  for (size_t i = 0; i < state.pool.size(); ++i) {
    std::sort(values_.begin() + starts_[i], values_.begin() + starts_[i + 1],
              std::cref(state.order));
  }
}

CallGraph::CallGraph(MatchState& state) : state_(state) {
  std::vector<std::pair<Name, Name>> calls;
  for (const Build::Function& function : state.build.functions()) {
    if (function.has_name_collision) continue;
    const size_t first = calls.size();
    for (const symbols::Site& site : function.locations.sites) {
      if (site.callee != Name::kNone) calls.emplace_back(function.name, site.callee);
    }
    std::sort(calls.begin() + first, calls.end());
    calls.erase(std::unique(calls.begin() + first, calls.end()), calls.end());
    if (is_distinctive(function.locations.checksum))
      by_checksum_[function.locations.checksum].push_back(function.name);
  }
  callees_ = Relation(calls, state);
  for (auto& [caller, callee] : calls) std::swap(caller, callee);
  callers_ = Relation(calls, state);
}

bool CallGraph::calls(Name caller, Name callee) const {
  const llvm::ArrayRef<Name> callees = callees_[caller];
  return callees.size() <= kStructure.max_compared
             ? llvm::is_contained(callees, callee)
             : std::ranges::binary_search(callees, callee, std::cref(state_.order));
}

/// Aligns a paired caller, and records which new calls replace those of its unpaired callees.
void CallGraph::align_caller(Name caller) {
  const Pairs& pairs = state_.pairs;
  const ProfiledBody& body = *state_.old.body(caller);
  const Build::Function& function = *state_.build.find(pairs.target(caller));
  const Anchors anchors = anchors_of(function.locations);
  const std::vector<uint32_t> aligned = align_body(state_, body, function, anchors).targets;
  for (const Name callee : state_.old[caller].callees) replacements_.erase({caller, callee});
  for (size_t i = 0; i < aligned.size(); ++i) {
    if (aligned[i] == kUnaligned) continue;
    for (const Name callee : body.anchors[i].callees) {
      if (pairs.is_paired(callee)) continue;
      auto& replacements = replacements_[{caller, callee}];
      for (const Name other :
           llvm::ArrayRef(anchors[aligned[i]].callees).take_front(kStructure.max_relatives)) {
        if (replacements.size() < kStructure.max_relatives &&
            !llvm::is_contained(replacements, other))
          replacements.push_back(other);
      }
    }
  }
}

void CallGraph::refresh() {
  const Pairs& pairs = state_.pairs;
  for (const OldProgram::Function& caller : state_.old.functions()) {
    if (!pairs.is_paired(caller.name) ||
        state_.build.locations(pairs.target(caller.name)) == nullptr)
      continue;
    const size_t unpaired = llvm::count_if(caller.callees, [&](Name callee) {
      return state_.old.has(callee) && !pairs.is_paired(callee);
    });
    if (unpaired > 0 && std::exchange(unpaired_callees_[caller.name], unpaired) != unpaired)
      align_caller(caller.name);
  }
}

CallGraph::Neighbourhood CallGraph::neighbourhood(Name from) const {
  Neighbourhood result{from, {}};
  for (const Name caller :
       llvm::ArrayRef(state_.old[from].callers).take_front(kStructure.max_compared)) {
    const Name new_name = state_.pairs.target(caller);
    if (result.callers.size() == kStructure.max_relatives || new_name == Name::kNone ||
        state_.build.locations(new_name) == nullptr)
      continue;
    const auto replacements = replacements_.find({caller, from});
    result.callers.push_back({new_name, replacements == replacements_.end()
                                            ? llvm::ArrayRef<Name>()
                                            : replacements->second});
  }
  return result;
}

void CallGraph::find_neighbours(const Neighbourhood& from, std::vector<Name>& found) const {
  const auto offer = [&](llvm::ArrayRef<Name> names) {
    if (names.size() <= kStructure.max_neighbours) llvm::append_range(found, names);
  };
  for (const Neighbourhood::Caller& caller : from.callers) {
    offer(caller.replacements);
    offer(callees_[caller.new_name]);
  }
  for (const Name callee :
       llvm::ArrayRef(state_.old[from.name].callees).take_front(kStructure.max_relatives)) {
    if (const Name target = state_.counterpart(callee); target != Name::kNone)
      offer(callers_[target]);
  }
  const ProfiledBody* body = state_.old.body(from.name);
  if (const auto same_checksum = by_checksum_.find(body != nullptr ? body->checksum : 0);
      same_checksum != by_checksum_.end())
    offer(same_checksum->second);
}

/// The share of the old callees that the new function calls. Additional new callees count for
/// little, because a profile lacks the calls that never ran or were optimized away.
float CallGraph::callee_similarity(Name from, Name to) {
  const auto old_callees =
      llvm::ArrayRef(state_.old[from].callees).take_front(kStructure.max_relatives);
  const auto new_callees = callees_[to];
  if (old_callees.empty())
    return new_callees.empty() ? kStructure.both_are_leaves : kStructure.only_old_is_leaf;
  float found = 0;
  for (const Name callee : old_callees) {
    const Name target = state_.counterpart(callee);
    const Token base = state_.tokenizer.base(callee);
    if (target != Name::kNone && calls(to, target)) {
      found += 1;
    } else if (base != kNoToken &&
               llvm::any_of(new_callees.take_front(kStructure.max_compared),
                            [&](Name other) { return state_.tokenizer.base(other) == base; })) {
      found += kStructure.callee_with_same_base;
    }
  }
  const auto extra = static_cast<float>(
      new_callees.size() - std::min(new_callees.size(), state_.old[from].callees.size()));
  return found / (static_cast<float>(old_callees.size()) + kStructure.extra_callee * extra);
}

/// The mean of two ratios: that of the lengths, and the share of old locations that still exist.
float CallGraph::body_similarity(const ProfiledBody& body,
                                 const symbols::LocationTable& locations) const {
  if (state_.has_probes && body.checksum == locations.checksum) return 1;
  const auto line = [&](uint32_t offset) { return signed_offset(offset, state_.has_probes); };
  float compared = 0;
  float present = 0;
  for (const Anchor& anchor : llvm::ArrayRef(body.anchors).take_front(kStructure.max_compared)) {
    const auto site =
        std::ranges::lower_bound(locations.sites, anchor.location.key(), {}, &symbols::Site::key);
    const bool is_there = site != locations.sites.end() && site->key() == anchor.location.key();
    if (!is_there && line(anchor.location.offset) <= 0) continue;
    compared += 1;
    if (is_there)
      present += anchor.shape == 0 || site->shape == 0 || anchor.shape == site->shape
                     ? 1
                     : kStructure.changed_shape;
  }
  const auto length = [&](const auto& list, const auto& offset_of) {
    const auto end = std::ranges::partition_point(
        list, [&](const auto& entry) { return line(offset_of(entry)) >= 0; });
    return kStructure.length_padding +
           static_cast<float>(end == list.begin() ? 0 : offset_of(end[-1]));
  };
  const float old_length =
      length(body.anchors, [](const Anchor& anchor) { return anchor.location.offset; });
  const float new_length =
      length(locations.sites, [](const symbols::Site& site) { return site.offset; });
  return (std::min(old_length, new_length) / std::max(old_length, new_length) +
          (present + kStructure.location_prior) / (compared + 1)) /
         2;
}

void CallGraph::add_evidence(const Neighbourhood& from, Name to, Evidence& evidence) {
  if (!from.callers.empty()) {
    const auto share = [&](const auto& predicate) {
      return static_cast<float>(llvm::count_if(from.callers, predicate)) /
             static_cast<float>(from.callers.size());
    };
    evidence.callers =
        share([&](const Neighbourhood::Caller& caller) { return calls(caller.new_name, to); });
    evidence.call_sites = share([&](const Neighbourhood::Caller& caller) {
      return llvm::is_contained(caller.replacements, to);
    });
  }
  const ProfiledBody* body = state_.old.body(from.name);
  const symbols::LocationTable* locations = state_.build.locations(to);
  if (body == nullptr || locations == nullptr) return;
  evidence.callees = callee_similarity(from.name, to);
  evidence.body = body_similarity(*body, *locations);
}

}  // namespace profpipe::match

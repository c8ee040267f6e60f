#include "match/sample/rewriter.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "match/rename/tuning.h"
#include "match/sample/description.h"
#include "match/sample/loader.h"
#include "match/sample/locations.h"
#include "match/tuning.h"

namespace profpipe::match {
namespace {

/// The part of every count that lies between two fractions of it. Adjacent parts add up exactly.
sample::Function part_of(sample::Function function, long double from, long double to) {
  const auto scale = [&](uint64_t& count) {
    const auto up_to = [&](long double share) {
      return share >= 1 ? count : static_cast<uint64_t>(std::round(share * count));
    };
    count = up_to(to) - up_to(from);
  };
  scale(function.head);
  for (sample::Body& body : function.bodies) scale(body.total);
  for (sample::Count& count : llvm::concat<sample::Count>(function.counts, function.vtables))
    scale(count.value);
  return function;
}

}  // namespace

/// The new name of a function that `caller` calls at `site`. If the function was split, this is the
/// successor whose call is nearest.
Name SampleRewriter::successor_at(Name from, Name caller, Location site) const {
  Name best = state_.pairs.renamed(from);
  const symbols::LocationTable* locations = state_.build.locations(caller);
  if (!state_.pairs.is_split(from) || locations == nullptr) return best;
  uint64_t least = UINT64_MAX;
  for (const symbols::Site& call : locations->sites) {
    const uint64_t distance = std::max(call.key(), site.key()) - std::min(call.key(), site.key());
    if (distance >= least || !llvm::is_contained(state_.pairs.successors(from), call.callee))
      continue;
    least = distance;
    best = call.callee;
  }
  return best;
}

/// Returns the new calling context. If there is one, `name` becomes the function that it calls.
std::vector<sample::Frame> SampleRewriter::rewrite_callers(const sample::Function& function,
                                                           Name& name) {
  std::vector<sample::Frame> callers;
  for (size_t i = 0; i < function.callers.size(); ++i) {
    const sample::Frame& frame = function.callers[i];
    const Name caller = i == 0 ? state_.pairs.renamed(frame.name) : name;
    const LocationMap& map = maps_.find(state_.old[frame.name].bodies.front(), caller);
    const sample::Location site = map_location(map, frame.site, flags_).value_or(frame.site);
    const Name callee = name =
        successor_at(callee_of_frame(function, i), caller, base_of(site, flags_));
    callers.push_back({caller, site});
    if (state_.is_repaired || paths_.can_call(caller, base_of(site, function.flags), callee))
      continue;
    const std::vector<CallPaths::Call> path = paths_.find(caller, from_sample(site), callee);
    for (const CallPaths::Call& call : path) {
      callers.back().site = to_sample(call.site);
      if (&call != &path.back()) callers.push_back({call.callee});
    }
  }
  return callers;
}

/// Whether optimization can explain an inlinee that the source does not call at `site`. Such
/// inlinees appear next to the real callee when frames are lost. On a line without
/// any call, the call must have been deleted.
bool SampleRewriter::may_be_artifact(Name caller, Location site) const {
  const symbols::LocationTable* locations = state_.build.locations(caller);
  if (locations == nullptr || state_.has_probes) return true;
  return state_.build.find(caller)->is_optimized ||
         std::ranges::any_of(
             std::ranges::equal_range(locations->sites, site.offset, {}, &symbols::Site::offset),
             [](const symbols::Site& other) {
               return other.callee != Name::kNone || other.calls_indirectly;
             });
}

/// Adds the node for an inlinee: at its aligned call site if the call is still there, else where
/// the call has moved, else as a top-level function.
SampleRewriter::Placement SampleRewriter::attach(const sample::Body& body, const Placement& parent,
                                                 uint64_t entries) {
  const Name caller = forest_[parent.node].body.name;
  const std::optional<sample::Location> moved = map_location(*parent.map, body.site, flags_);
  const sample::Location site = moved.value_or(body.site);
  const Location base = base_of(site, flags_);
  const Name name = successor_at(body.name, caller, base);
  const uint64_t checksum = state_.build.checksum_of(name, body.checksum);
  const auto at = [&](uint32_t node, bool was_reached) {
    return Placement{node, was_reached, node};
  };
  const auto at_aligned_site = [&] { return forest_.inlinee(parent.node, site, name, checksum); };

  if (state_.is_repaired) return at(at_aligned_site(), true);

  // The text of a call may be unchanged although a macro now makes it through a new pointer.
  const auto has_new_target = [&](const symbols::Site& call) {
    return references_.target_of(call) != Name::kNone;
  };
  const auto sites = paths_.sites_at(caller, base);
  if (state_.build.find(name) == nullptr && llvm::any_of(sites, has_new_target))
    forest_[parent.node].has_changed = true;

  const bool parent_is_gone = parent.host != parent.node;
  // Line 0 stands for several calls that were merged, so no one call may take over its inlinee.
  const Build::Function* host = state_.build.find(caller);
  const bool is_merged = moved && host != nullptr && state_.is_line_zero(*host, base);
  if (!parent_is_gone &&
      (is_merged || (parent.map->is_unchanged() && may_be_artifact(caller, base)) ||
       (moved && paths_.can_call(caller, base, name)))) {
    const uint32_t node = at_aligned_site();
    if (name != body.name && sites.size() == 1 && sites.front().callee == Name::kNone &&
        sites.front().calls_indirectly)
      forest_[node].is_behind_pointer = forest_[parent.node].has_changed = true;
    return at(node, parent.was_reached && site == body.site);
  }
  const sample::Location near = parent_is_gone ? parent.near : site;
  const Build::Function* function = state_.build.find(name);
  if (function == nullptr) return {at_aligned_site(), false, parent.host, near};

  // Optimized code does not list every call, so the inlinee may stay at a site that lists no other.
  const bool may_be_hidden = !parent_is_gone && moved && state_.build.find(caller)->is_optimized &&
                             (sites.empty() || sites.front().callee == Name::kNone);
  if (const std::optional<uint32_t> node =
          reattacher_.reattach({name, checksum, entries}, parent.host, near))
    return at(*node, false);
  if (may_be_hidden) return at(at_aligned_site(), parent.was_reached && site == body.site);
  if (parent.host != sample::kNoBody) forest_[parent.host].has_changed = true;
  return at(forest_.add_root(name, checksum), false);
}

/// Moves a placement from a wrapper to an inlinee of the helper that has its old body.
void SampleRewriter::enter_helper(Placement& placement, const ExtractedBody& extracted,
                                  uint64_t entries) {
  InlineForest::Node& wrapper = forest_[placement.node];
  wrapper.entries = llvm::SaturatingAdd(wrapper.entries, entries);
  wrapper.has_changed = true;
  placement.node = placement.host =
      forest_.inlinee(placement.node, to_sample(extracted.site), extracted.helper,
                      state_.build.checksum_of(extracted.helper, 0));
  placement.map = &extracted.map;
}

/// Whether an unpaired function is known to be gone, and not merely in a module without symbols. In
/// that case its callers would still call it.
bool SampleRewriter::is_deleted(Name name) const {
  return !state_.pairs.is_paired(name) &&
         (state_.old_build.locations(name) != nullptr ||
          llvm::any_of(state_.old[name].callers, [&](Name caller) {
            const Name target = state_.pairs.target(caller);
            return target != Name::kNone && state_.build.locations(target) != nullptr &&
                   !llvm::any_of(state_.build.locations(target)->sites,
                                 [](const symbols::Site& site) { return site.calls_indirectly; });
          }));
}

/// Notes the calls that the successors of a split function have taken over at `site`. Those on line
/// 0 were merged from several sites, so they are shared by the successors that the caller calls. If
/// it calls none, they are shared by all.
void SampleRewriter::count_calls(Name from, Name caller, Location site, uint64_t calls) {
  llvm::SmallVector<Name, 2> takers(state_.pairs.successors(from));
  if (const symbols::LocationTable* locations = state_.build.locations(caller)) {
    const auto is_uncalled = [&](Name to) {
      return std::ranges::count(locations->sites, to, &symbols::Site::callee) == 0;
    };
    if (!llvm::all_of(takers, is_uncalled)) {
      llvm::erase_if(takers, is_uncalled);
      if (!state_.is_line_zero(*state_.build.find(caller), site))
        takers = {successor_at(from, caller, site)};
    }
  }
  for (const Name to : takers)
    calls_[{from, to}] += static_cast<double>(calls) / static_cast<double>(takers.size());
}

/// Adds a call target. The functions that have replaced it behind a pointer get a part of its
/// calls.
void SampleRewriter::add_target(InlineForest::Node& node, sample::Location site, Name callee,
                                uint64_t calls) {
  const auto found = references_.replacements.find(callee);
  if (found != references_.replacements.end() &&
      std::ranges::any_of(paths_.sites_at(node.body.name, base_of(site, flags_)),
                          &symbols::Site::calls_indirectly)) {
    const auto replacements = static_cast<double>(found->second.size());
    const uint64_t share = scaled(calls, 1 / (replacements + kTuning.inference.replaced_target));
    for (const Name replacement : found->second) {
      if (share == 0) break;
      for (const Name name : {replacement, markers_.calls})
        node.counts.push_back({site, 0, name, share});
      calls -= share;
    }
  }
  node.counts.push_back({site, 0, callee, calls});
}

void SampleRewriter::move_counts(const sample::Body& body, const Placement& placement,
                                 std::span<const sample::Count> counts,
                                 std::span<const sample::Count> vtables) {
  InlineForest::Node& node = forest_[placement.node];
  Fit& fit = fit_[static_cast<size_t>(state_.pairs.tier(body.name))];
  for (sample::Location previous; !counts.empty();) {
    const std::span<const sample::Count> line = sample::take_line(counts);
    const std::optional<sample::Location> to =
        map_location(*placement.map, line.front().location, flags_);
    const auto estimate = std::ranges::find(line, markers_.samples, &sample::Count::name);
    const uint64_t measured =
        line.front().value -
        (estimate == line.end() ? 0 : std::min(estimate->value, line.front().value));
    fit.total += measured;
    if (!to) {
      for (const sample::Count& target : line.subspan(1)) {
        if (!markers_.contains(target.name))
          node.lost_calls.push_back({previous, 0, state_.pairs.renamed(target.name), target.value});
      }
      continue;
    }
    previous = *to;
    moved_.push_back({placement.node, *to, &fit, measured,
                      placement.was_reached && to == line.front().location, placement.is_doubtful});
    node.counts.push_back({*to, 0, Name::kNone, line.front().value});
    for (const sample::Count& target : line.subspan(1)) {
      const Name callee = successor_at(target.name, node.body.name, base_of(*to, flags_));
      add_target(node, *to, callee, target.value);
      if (state_.pairs.is_split(target.name))
        count_calls(target.name, node.body.name, base_of(*to, flags_), target.value);
    }
  }
  for (const sample::Count& count : vtables) {
    if (const auto to = map_location(*placement.map, count.location, flags_))
      node.vtables.push_back({*to, 0, state_.pairs.renamed(count.name), count.value});
  }
}

/// Whether a count fits depends on the inlinees at its location, so this waits for the whole
/// forest.
void SampleRewriter::add_to_fit() {
  const Loader loader(state_, paths_, flags_, forest_);
  for (const MovedCount& count : moved_) {
    if (!loader.reads(count.node, count.location)) continue;
    count.fit->after += count.measured;
    count.fit->before += count.was_in_place ? count.measured : 0;
    count.fit->doubtful += count.is_doubtful ? count.measured : 0;
  }
  moved_.clear();
}

/// Rewrites a function as its successor `name`, or as the one that its calling context calls.
void SampleRewriter::rewrite(const sample::Function& function, Name name,
                             sample::Accumulator& repaired) {
  const std::vector<uint64_t> entries = entries_of(function);
  std::vector<Placement> placements;
  std::span<const sample::Count> counts = function.counts;
  std::span<const sample::Count> vtables = function.vtables;
  sample::Function first;
  first.flags = function.flags;
  first.head = function.head;
  first.callers = rewrite_callers(function, name);

  for (uint32_t i = 0; i < function.bodies.size(); ++i) {
    const sample::Body& body = function.bodies[i];
    if (i == 0) {
      const uint32_t root = forest_.add_root(name, state_.build.checksum_of(name, body.checksum));
      placements.push_back(
          {root, first.callers == function.callers,
           is_deleted(body.name) && function.callers.empty() ? sample::kNoBody : root});
    } else {
      placements.push_back(attach(body, placements[body.parent], entries[i]));
      forest_[placements[body.parent].node].own_total -= body.total;
    }
    Placement& placement = placements.back();
    const Name successor = forest_[placement.node].body.name;
    const uint32_t index = state_.old.body_index(body.name, body.checksum);
    placement.map = &maps_.find(index, successor);
    if (extracted_[index] != nullptr && successor == state_.pairs.target(body.name))
      enter_helper(placement, *extracted_[index], entries[i]);
    InlineForest::Node& node = forest_[placement.node];
    placement.is_doubtful =
        (i > 0 && placements[body.parent].is_doubtful) ||
        state_.pairs.confidence(body.name, successor) < kRenameTuning.confidence.sure;
    placement.was_reached &= node.body.name == body.name && node.body.checksum == body.checksum;
    node.own_total += body.total;
    node.body.attributes |= body.attributes;
    node.entries = llvm::SaturatingAdd(node.entries, entries[i]);
    node.has_changed |= !placement.map->is_unchanged();
    if (placement.host != placement.node && placement.host != sample::kNoBody)
      forest_[placement.host].has_changed = true;
    move_counts(body, placement, sample::take_body(counts, i), sample::take_body(vtables, i));
  }
  if (infers_ && !state_.is_repaired) inference_.fill(forest_);
  add_to_fit();
  reattacher_.forget_nodes();
  for (const sample::Function& piece : forest_.take(first)) repaired.add(piece);
}

/// Divides the samples of a function among its successors, in proportion to the calls that each has
/// taken over. Without any calls, each gets the same share, unless the function is still there.
void SampleRewriter::divide(const sample::Function& function, sample::Accumulator& repaired) {
  const Name from = function.root().name;
  const llvm::ArrayRef<Name> successors = state_.pairs.successors(from);
  std::vector<long double> ends;
  for (const Name to : successors)
    ends.push_back((ends.empty() ? 0 : ends.back()) + calls_[{from, to}]);
  if (ends.back() == 0 && state_.pairs.tier(from) == Tier::kSameName) std::ranges::fill(ends, 1);
  if (ends.back() == 0) std::iota(ends.begin(), ends.end(), 1);
  for (size_t i = 0; i < successors.size(); ++i) {
    const long double start = i == 0 ? 0 : ends[i - 1];
    if (ends[i] > start)
      rewrite(part_of(function, start / ends.back(), ends[i] / ends.back()), successors[i],
              repaired);
  }
}

void SampleRewriter::rewrite(std::vector<sample::Function> functions,
                             sample::Accumulator& repaired) {
  std::vector<sample::Function> split;
  for (sample::Function& function : functions) {
    const Name name = function.root().name;
    if (state_.pairs.is_split(name) && function.callers.empty()) {
      split.push_back(std::move(function));
    } else {
      rewrite(std::exchange(function, {}), state_.pairs.renamed(name), repaired);
    }
  }
  // A function is divided after its callers, as far as recursion allows, so that its calls are
  // known.
  std::map<Name, size_t> waiting;
  for (const sample::Function& function : split) ++waiting[function.root().name];
  for (bool is_stuck = false; !split.empty();) {
    is_stuck = 0 == std::erase_if(split, [&](const sample::Function& function) {
                 const Name name = function.root().name;
                 const auto is_waiting = [&](Name caller) {
                   return caller != name && waiting[caller] > 0;
                 };
                 if (!is_stuck && llvm::any_of(state_.old[name].callers, is_waiting)) return false;
                 divide(function, repaired);
                 --waiting[name];
                 return true;
               });
  }
  for (const sample::Function& record : inference_.records_of_new_functions()) repaired.add(record);
}

}  // namespace profpipe::match

#include "match/sample/rewriter.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

#include "match/sample/description.h"
#include "match/sample/locations.h"
#include "match/tuning.h"

namespace profpipe::match {

uint64_t SampleRewriter::checksum_of(Name name, uint64_t fallback) const {
  const symbols::LocationTable* locations = state_.build.locations(name);
  return locations != nullptr && locations->checksum != 0 ? locations->checksum : fallback;
}

std::vector<sample::Frame> SampleRewriter::rewrite_callers(const sample::Function& function) {
  std::vector<sample::Frame> callers;
  for (size_t i = 0; i < function.callers.size(); ++i) {
    const sample::Frame& frame = function.callers[i];
    const Name caller = state_.pairs.renamed(frame.name);
    const Name callee = state_.pairs.renamed(callee_of_frame(function, i));
    const LocationMap& map = maps_[state_.old[frame.name].bodies.front()];
    const sample::Location site = map_location(map, frame.site, flags_).to.value_or(frame.site);
    callers.push_back({caller, site});
    if (paths_.can_call(caller, base_of(site, function.flags), callee)) continue;
    const std::vector<CallPaths::Call> path = paths_.find(caller, from_sample(site), callee);
    for (const CallPaths::Call& call : path) {
      callers.back().site = to_sample(call.site);
      if (&call != &path.back()) callers.push_back({call.callee});
    }
  }
  return callers;
}

/// Whether every wrapper on a path was entered often enough. A hot call cannot have moved into a
/// function that the profile shows to be cold, even if that function has such a call.
bool SampleRewriter::is_hot_enough(llvm::ArrayRef<CallPaths::Call> path, uint64_t entries) const {
  return std::ranges::all_of(path.drop_back(), [&](const CallPaths::Call& call) {
    const OldProgram::Function* source = state_.profiled_as(call.callee);
    return source == nullptr || source->entries >= entries / kTuning.reattachment.max_entry_ratio;
  });
}

/// Adds an inlinee where the new build calls it: below `host` or one of its nearest ancestors,
/// through any wrappers in between. Returns its node, or nothing if there is no such call.
std::optional<uint32_t> SampleRewriter::reattach(Name name, uint64_t checksum, uint32_t host,
                                                 sample::Location near, uint64_t entries) {
  for (size_t level = 0; level <= kTuning.reattachment.max_levels_up && host != sample::kNoBody;
       ++level) {
    const std::vector<CallPaths::Call> path =
        paths_.find(forest_[host].body.name, base_of(near, flags_), name);
    if (path.empty() || !is_hot_enough(path, entries)) {
      near = forest_[host].body.site;
      host = forest_[host].body.parent;
      continue;
    }
    for (const CallPaths::Call& call : path) {
      forest_[host].has_changed = true;
      const sample::Location site = &call == &path.front() && level == 0
                                        ? with_upper_bits(call.site, near, flags_)
                                        : to_sample(call.site);
      if (&call == &path.back()) return forest_.inlinee(host, site, name, checksum);
      host = forest_.inlinee(host, site, call.callee, checksum_of(call.callee, 0));
      forest_[host].estimated_entries = std::max(forest_[host].estimated_entries, entries);
    }
  }
  return std::nullopt;
}

/// Whether optimization can explain an inlinee that the source does not call at `site`. Such
/// inlinees appear on line 0, or next to the real callee when frames are lost. On a line without
/// any call, the call must have been deleted.
bool SampleRewriter::may_be_artifact(Name caller, Location site) const {
  const symbols::LocationTable* locations = state_.build.locations(caller);
  if (locations == nullptr || state_.has_probes) return true;
  const Build::Function& function = *state_.build.find(caller);
  return function.is_optimized || state_.is_line_zero(function, site) ||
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
  const Name name = state_.pairs.renamed(body.name);
  const uint64_t checksum = checksum_of(name, body.checksum);
  const Name caller = forest_[parent.node].body.name;
  const std::optional<sample::Location> moved = map_location(*parent.map, body.site, flags_).to;
  const sample::Location site = moved.value_or(body.site);
  const Location base = base_of(site, flags_);
  const auto at = [&](uint32_t node, bool was_reached) {
    return Placement{node, was_reached, node};
  };
  const auto at_aligned_site = [&] { return forest_.inlinee(parent.node, site, name, checksum); };

  const bool parent_is_gone = parent.host != parent.node;
  if (!parent_is_gone && ((parent.map->is_unchanged() && may_be_artifact(caller, base)) ||
                          (moved && paths_.can_call(caller, base, name)))) {
    return at(at_aligned_site(), parent.was_reached && site == body.site);
  }
  const sample::Location near = parent_is_gone ? parent.near : site;
  const Build::Function* function = state_.build.find(name);
  if (function == nullptr) return {at_aligned_site(), false, parent.host, near};

  // Optimized code does not list every call, so the inlinee may stay at a site that lists no other.
  const auto sites = paths_.sites_at(caller, base);
  const bool may_be_hidden = !parent_is_gone && moved && state_.build.find(caller)->is_optimized &&
                             (sites.empty() || sites.front().callee == Name::kNone);
  if (const std::optional<uint32_t> node = reattach(name, checksum, parent.host, near, entries))
    return at(*node, false);
  if (may_be_hidden) return at(at_aligned_site(), parent.was_reached && site == body.site);
  forest_[parent.host].has_changed = true;
  return at(forest_.add_root(name, checksum), false);
}

void SampleRewriter::move_counts(const sample::Body& body, const Placement& placement,
                                 std::span<const sample::Count> counts,
                                 std::span<const sample::Count> vtables) {
  InlineForest::Node& node = forest_[placement.node];
  const bool is_known = state_.build.find(node.body.name) != nullptr;
  Fit& fit = fit_[static_cast<size_t>(state_.pairs.tier(body.name))];
  const auto move = [&](const sample::Count& count, std::vector<sample::Count>& into) {
    const SampleMove moved = map_location(*placement.map, count.location, flags_);
    if (moved.to)
      into.push_back({*moved.to, 0, count.is_line() ? count.name : state_.pairs.renamed(count.name),
                      count.value});
    if (!count.is_line()) return;
    fit.total += count.value;
    fit.after += is_known && moved.fits ? count.value : 0;
    fit.before += is_known && moved.fits && placement.was_reached && moved.to == count.location
                      ? count.value
                      : 0;
  };
  for (const sample::Count& count : counts) move(count, node.counts);
  for (const sample::Count& count : vtables) move(count, node.vtables);
}

std::vector<sample::Function> SampleRewriter::rewrite(const sample::Function& function) {
  const std::vector<uint64_t> entries = entries_of(function);
  std::vector<Placement> placements;
  std::span<const sample::Count> counts = function.counts;
  std::span<const sample::Count> vtables = function.vtables;
  sample::Function first;
  first.flags = function.flags;
  first.head = function.head;
  first.callers = rewrite_callers(function);

  for (uint32_t i = 0; i < function.bodies.size(); ++i) {
    const sample::Body& body = function.bodies[i];
    if (i == 0) {
      const Name name = state_.pairs.renamed(body.name);
      const uint32_t root = forest_.add_root(name, checksum_of(name, body.checksum));
      placements.push_back({root, first.callers == function.callers, root});
    } else {
      placements.push_back(attach(body, placements[body.parent], entries[i]));
      forest_[placements[body.parent].node].own_total -= body.total;
    }
    Placement& placement = placements.back();
    InlineForest::Node& node = forest_[placement.node];
    placement.map = &maps_[state_.old.body_index(body.name, body.checksum)];
    placement.was_reached &= node.body.name == body.name && node.body.checksum == body.checksum;
    node.own_total += body.total;
    node.body.attributes |= body.attributes;
    node.entries = llvm::SaturatingAdd(node.entries, entries[i]);
    node.has_changed |= !placement.map->is_unchanged();
    if (placement.host != placement.node) forest_[placement.host].has_changed = true;
    move_counts(body, placement, sample::take_body(counts, i), sample::take_body(vtables, i));
  }
  if (infers_) inference_.fill(forest_);
  return forest_.take(first);
}

}  // namespace profpipe::match

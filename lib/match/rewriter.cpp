#include "match/rewriter.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace profpipe::match {
namespace {

/// How far an inlinee may move: down through new wrappers, and up to its callers.
constexpr size_t kLongestRoute = 3;
constexpr size_t kMostLevelsUp = 2;

/// Entries are estimates, and a wrapper may also have gained callers.
constexpr uint64_t kMostGainInEntries = 8;

}  // namespace

uint64_t Rewriter::checksum_of(Name name, uint64_t fallback) const {
  const symbols::Outline* outline = programs_.build.outline(name);
  return outline != nullptr && outline->checksum != 0 ? outline->checksum : fallback;
}

std::vector<sample::Frame> Rewriter::rewrite_callers(const sample::Function& function) {
  std::vector<sample::Frame> callers;
  for (size_t i = 0; i < function.callers.size(); ++i) {
    const sample::Frame& frame = function.callers[i];
    const Name caller = programs_.pairs.renamed(frame.name);
    const Name callee = programs_.pairs.renamed(
        i + 1 < function.callers.size() ? function.callers[i + 1].name : function.root().name);
    const Location site = relocations_[programs_.old[frame.name].sketches.front()](frame.site)
                              .to.value_or(frame.site);
    callers.push_back({caller, site});
    if (routes_.can_call(caller, base_of(site, function.flags), callee)) continue;
    const std::vector<Routes::Call> route = routes_.find(caller, site, callee, kLongestRoute);
    for (const Routes::Call& call : route) {
      callers.back().site = call.site;
      if (&call != &route.back()) callers.push_back({call.callee});
    }
  }
  return callers;
}

/// A hot call has not moved into a function that the profile knows to be cold, even if that makes
/// such a call too.
bool Rewriter::can_carry(llvm::ArrayRef<Routes::Call> route, uint64_t entries) const {
  return std::ranges::all_of(route.drop_back(), [&](const Routes::Call& call) {
    const OldProgram::Function* source = programs_.profiled_as(call.callee);
    return source == nullptr || source->entries >= entries / kMostGainInEntries;
  });
}

std::optional<uint32_t> Rewriter::reroute(Name name, uint64_t checksum, uint32_t host,
                                          Location near, uint64_t entries) {
  for (size_t level = 0; level <= kMostLevelsUp && host != sample::kNoBody; ++level) {
    const std::vector<Routes::Call> route =
        routes_.find(forest_[host].body.name, base_of(near, programs_.flags), name, kLongestRoute);
    if (route.empty() || !can_carry(route, entries)) {
      near = forest_[host].body.site;
      host = forest_[host].body.parent;
      continue;
    }
    for (const Routes::Call& call : route) {
      forest_[host].has_changed = true;
      const Location site = &call == &route.front() && level == 0
                                ? with_upper_bits(call.site, near, programs_.flags)
                                : call.site;
      if (&call == &route.back()) return forest_.inlinee(host, site, name, checksum);
      host = forest_.inlinee(host, site, call.callee, checksum_of(call.callee, 0));
      forest_[host].guessed_entries = std::max(forest_[host].guessed_entries, entries);
    }
  }
  return std::nullopt;
}

/// Optimizing leaves inlinees where the source has no such call: on line 0, or beside the real
/// callee when frames are lost. One on a line with no call at all has been deleted.
bool Rewriter::may_be_artifact(Name caller, Location site) const {
  const symbols::Outline* outline = programs_.build.outline(caller);
  if (outline == nullptr || programs_.has_probes()) return true;
  const Build::Function& function = *programs_.build.find(caller);
  return function.is_optimized || programs_.is_line_zero(function, site) ||
         std::ranges::any_of(
             std::ranges::equal_range(outline->sites, site.offset, {}, &symbols::Site::offset),
             [](const symbols::Site& other) {
               return other.callee != Name::kNone || other.calls_indirectly;
             });
}

Rewriter::Placement Rewriter::place(const sample::Body& body, const Placement& parent,
                                    uint64_t entries) {
  const Name name = programs_.pairs.renamed(body.name);
  const uint64_t checksum = checksum_of(name, body.checksum);
  const Name caller = forest_[parent.node].body.name;
  const std::optional<Location> moved = (*parent.relocation)(body.site).to;
  const Location site = moved.value_or(body.site);
  const Location base = base_of(site, programs_.flags);
  const auto at = [&](uint32_t node, bool was_reached) {
    return Placement{node, was_reached, node};
  };
  const auto in_place = [&] { return forest_.inlinee(parent.node, site, name, checksum); };

  const bool is_orphaned = parent.host != parent.node;
  if (!is_orphaned && ((parent.relocation->is_unchanged() && may_be_artifact(caller, base)) ||
                       (moved && routes_.can_call(caller, base, name)))) {
    return at(in_place(), parent.was_reached && site == body.site);
  }
  const Location near = is_orphaned ? parent.near : site;
  const Build::Function* function = programs_.build.find(name);
  if (function == nullptr) return {in_place(), false, parent.host, near};

  // Optimized code does not show every call, so a place without another one will do.
  const auto sites = routes_.sites_at(caller, base);
  const bool may_be_hidden = !is_orphaned && moved && programs_.build.find(caller)->is_optimized &&
                             (sites.empty() || sites.front().callee == Name::kNone);
  if (const std::optional<uint32_t> node = reroute(name, checksum, parent.host, near, entries))
    return at(*node, false);
  if (may_be_hidden) return at(in_place(), parent.was_reached && site == body.site);
  forest_[parent.host].has_changed = true;
  return at(forest_.add_root(name, checksum), false);
}

void Rewriter::move_counts(const sample::Body& body, const Placement& placement,
                           std::span<const sample::Count> counts,
                           std::span<const sample::Count> vtables) {
  Forest::Node& node = forest_[placement.node];
  const bool is_known = programs_.build.find(node.body.name) != nullptr;
  Fit& fit = fit_[static_cast<size_t>(programs_.pairs.tier(body.name))];
  const auto move = [&](const sample::Count& count, std::vector<sample::Count>& into) {
    const Relocation::Move moved = (*placement.relocation)(count.location);
    if (moved.to)
      into.push_back({*moved.to, 0,
                      count.is_line() ? count.name : programs_.pairs.renamed(count.name),
                      count.value});
    if (!count.is_line()) return;
    fit.samples += count.value;
    fit.after += is_known && moved.fits ? count.value : 0;
    fit.before += is_known && moved.fits && placement.was_reached && moved.to == count.location
                      ? count.value
                      : 0;
  };
  for (const sample::Count& count : counts) move(count, node.counts);
  for (const sample::Count& count : vtables) move(count, node.vtables);
}

std::vector<sample::Function> Rewriter::rewrite(const sample::Function& function) {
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
      const Name name = programs_.pairs.renamed(body.name);
      const uint32_t root = forest_.add_root(name, checksum_of(name, body.checksum));
      placements.push_back({root, first.callers == function.callers, root});
    } else {
      placements.push_back(place(body, placements[body.parent], entries[i]));
      forest_[placements[body.parent].node].own_total -= body.total;
    }
    Placement& placement = placements.back();
    Forest::Node& node = forest_[placement.node];
    placement.relocation = &relocations_[programs_.old.sketch_of(body.name, body.checksum)];
    placement.was_reached &= node.body.name == body.name && node.body.checksum == body.checksum;
    node.own_total += body.total;
    node.body.attributes |= body.attributes;
    node.entries = llvm::SaturatingAdd(node.entries, entries[i]);
    node.has_changed |= !placement.relocation->is_unchanged();
    if (placement.host != placement.node) forest_[placement.host].has_changed = true;
    move_counts(body, placement, sample::take_body(counts, i), sample::take_body(vtables, i));
  }
  if (infers_) inference_.fill(forest_);
  return forest_.take(first);
}

}  // namespace profpipe::match

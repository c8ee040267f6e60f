#include "match/sample/inference.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <map>
#include <set>

#include "match/program/block_counts.h"
#include "match/sample/locations.h"
#include "match/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kInference = kTuning.inference;

uint64_t scaled(uint64_t count, double factor) {
  return static_cast<uint64_t>(std::min(static_cast<double>(count) * factor, 0x1p63));
}

/// How often a block without a count is assumed to run when its parent does.
double share_of_branch(uint8_t percent, bool is_inserted) {
  const double share = percent / 100.0;
  if (percent >= kTuning.control_flow.sure_percent) return share;
  const bool is_rare = is_inserted && percent < kInference.likely_percent;
  return share * kInference.discount * (is_rare ? kInference.inserted_branch : 1);
}

/// Whether a call target is one that the code at its location can still call. A call that was
/// replaced by another keeps its old target, and so does one on line 0.
bool is_explained(const symbols::LocationTable& locations, Location location, Name target) {
  return llvm::any_of(
      std::ranges::equal_range(locations.sites, location.key(), {}, &symbols::Site::key),
      [&](const symbols::Site& site) { return site.callee == target || site.calls_indirectly; });
}

/// For each node, the samples on its own lines and on those of its inlinees.
std::vector<double> samples_below(InlineForest& forest) {
  std::vector<double> samples(forest.size());
  for (uint32_t i = forest.size(); i-- > 0;) {
    samples[i] += static_cast<double>(sample::sum_of_lines(forest[i].counts));
    if (forest[i].body.parent != sample::kNoBody) samples[forest[i].body.parent] += samples[i];
  }
  return samples;
}

/// Whether `callee` is already on the inline stack. An estimate for a recursive call would multiply
/// with each level.
bool is_recursive(InlineForest& forest, uint32_t index, Name callee) {
  for (size_t level = 0; level <= kInference.max_depth && index != sample::kNoBody; ++level) {
    if (forest[index].body.name == callee) return true;
    index = forest[index].body.parent;
  }
  return false;
}

}  // namespace

const Inference::BlockModel& Inference::model_of(Name name,
                                                 const symbols::LocationTable& locations) {
  const auto [entry, is_first] = models_.try_emplace(name);
  BlockModel& model = entry->second;
  if (!is_first) return model;
  model.per_entry.resize(locations.blocks.size());
  model.is_old.resize(locations.blocks.size());
  model.has_calls = blocks_with_calls(locations);
  model.is_case = cases_of_switches(locations);
  model.has_old_call.resize(locations.blocks.size());
  model.is_cold.resize(locations.blocks.size());
  for (const symbols::Site& site : locations.sites) {
    if (site.block != symbols::kNoBlock && is_cold(site.callee)) model.is_cold[site.block] = true;
  }
  const OldProgram::Function* source = state_.profiled_as(name);
  if (source == nullptr) return model;

  for (const symbols::Site& site : locations.sites) {
    if (site.block != symbols::kNoBlock && site.callee != Name::kNone && !is_new(site.callee) &&
        std::ranges::binary_search(source->callees, state_.pairs.source(site.callee),
                                   std::cref(state_.order)))
      model.has_old_call[site.block] = true;
  }
  const LocationMap& map = maps_.find(source->bodies.front(), name);
  model.map = &map;
  BlockCounts hottest(locations.blocks.size());
  BlockCounts any(locations.blocks.size());
  for (const Anchor& anchor : state_.old.body(source->name)->anchors) {
    const std::optional<sample::Location> to =
        map_location(map, to_sample(anchor.location), flags_);
    // That the profile lacks a line of the old symbols does not show that the line was cold.
    if (to && anchor.is_profiled) record_count(any, locations, from_sample(*to), 0);
    if (to && anchor.count) record_count(hottest, locations, from_sample(*to), *anchor.count);
  }
  for (size_t i = 0; i < any.size(); ++i) {
    model.is_old[i] = any[i].has_value();
    if (hottest[i] && hottest.front() > 0)
      model.per_entry[i] = static_cast<double>(*hottest[i]) / static_cast<double>(*hottest.front());
  }
  return model;
}

std::vector<uint64_t> Inference::block_counts(InlineForest& forest, uint32_t index,
                                              const symbols::LocationTable& locations) {
  const InlineForest::Node& node = forest[index];
  BlockCounts by_lines(locations.blocks.size());
  BlockCounts by_calls(locations.blocks.size());
  for (const sample::Count& count : node.counts) {
    if (count.is_line())
      record_count(by_lines, locations, base_of(count.location, flags_), count.value);
  }
  for (const uint32_t inlinee : node.inlinees) {
    record_count(by_calls, locations, base_of(forest[inlinee].body.site, flags_),
                 std::max(forest[inlinee].entries, forest[inlinee].estimated_entries));
  }

  BlockCounts known = by_lines;
  for (auto [own, of_calls] : llvm::zip(known, by_calls)) own = own ? own : of_calls;

  const BlockModel& model = model_of(node.body.name, locations);
  const BlockCounts below = least_counts(known, locations, model.is_case);
  const bool is_estimated = node.counts.empty();
  std::vector<uint64_t> counts;
  for (const symbols::Block& block : locations.blocks) {
    const size_t i = counts.size();
    const double trips = model.has_calls[i] && !is_estimated ? kInference.inserted_loop_trips
                                                             : kInference.loop_trips;
    if (known[i]) {
      counts.push_back(*known[i]);
    } else if (block.parent == symbols::kNoBlock) {
      counts.push_back(std::max(node.entries, node.estimated_entries));
    } else if (is_estimated && model.per_entry[i]) {
      counts.push_back(scaled(counts.front(), std::min(*model.per_entry[i], trips)));
    } else if ((model.is_old[i] && !is_estimated) || model.is_cold[i] || below[i] == 0) {
      counts.push_back(0);
    } else if (block.loops && below[i] >= counts[block.parent]) {
      counts.push_back(*below[i]);
    } else {
      const bool is_inserted = !is_estimated && !model.is_case[i] && !model.has_old_call[i];
      const double factor = block.loops ? trips : share_of_branch(block.percent, is_inserted);
      counts.push_back(std::max(scaled(counts[block.parent], factor), below[i].value_or(0)));
    }
  }
  return counts;
}

std::vector<uint64_t> Inference::site_counts(InlineForest& forest, uint32_t index,
                                             const symbols::LocationTable& locations) {
  const std::vector<uint64_t> blocks = block_counts(forest, index, locations);
  std::vector<uint64_t> counts;
  for (const symbols::Site& site : locations.sites)
    counts.push_back(site.block == symbols::kNoBlock ? 0 : blocks[site.block]);
  return counts;
}

/// Optimized code has no control flow to go by, so this estimates only the entry and the calls of a
/// node that has no counts at all, such as a new wrapper.
std::vector<uint64_t> Inference::guess_site_counts(const InlineForest::Node& node,
                                                   const symbols::LocationTable& locations) const {
  std::vector<uint64_t> counts(locations.sites.size());
  if (!node.counts.empty() || state_.has_probes || !state_.build.find(node.body.name)->is_optimized)
    return counts;
  const uint64_t entries = std::max(node.entries, node.estimated_entries);
  for (const auto& [site, count] : llvm::zip(locations.sites, counts)) {
    if (signed_offset(site.offset, state_.has_probes) < 0) continue;
    if (is_new(site.callee)) {
      count = scaled(entries, kInference.discount);
    } else if (site.offset == locations.sites.front().offset && site.discriminator == 0) {
      count = entries;
    } else if (site.callee != Name::kNone && !is_cold(site.callee)) {
      count = scaled(entries, kInference.discount / 2);
    }
  }
  return counts;
}

Inference::Coverage Inference::coverage_of(InlineForest& forest, uint32_t index,
                                           const symbols::LocationTable& locations) const {
  Coverage coverage;
  for (const sample::Count& count : forest[index].counts) {
    const Location location = base_of(count.location, flags_);
    if (count.is_line()) {
      coverage.lines.insert(location.key());
    } else if (count.name == estimate_marker_ || is_explained(locations, location, count.name)) {
      coverage.calls.insert(location.key());
    } else {
      coverage.stray_calls[count.name] += static_cast<double>(count.value);
    }
  }
  for (const uint32_t inlinee : forest[index].inlinees) {
    const sample::Body& body = forest[inlinee].body;
    if (state_.build.find(body.name) != nullptr)
      coverage.calls.insert(base_of(body.site, flags_).key());
  }
  return coverage;
}

/// Corrects the estimates for calls by what the profile knows of each callee. The calls that lost
/// their site, mostly to line 0, are shared among the sites without a count. Otherwise those sites
/// cannot make more calls than the callee had entries.
void Inference::fit_to_callees(std::vector<uint64_t>& counts, const Coverage& coverage,
                               const symbols::LocationTable& locations) const {
  const auto is_open = [&](const symbols::Site& site) {
    return site.callee != Name::kNone && !coverage.has(site);
  };
  std::map<Name, double> guessed;
  for (const auto& [site, count] : llvm::zip(locations.sites, counts)) {
    if (!is_open(site)) continue;
    // A stray call was made somewhere, even if every site seems cold.
    if (coverage.stray_calls.contains(site.callee)) ++count;
    guessed[site.callee] += static_cast<double>(count);
  }
  for (const auto& [site, count] : llvm::zip(locations.sites, counts)) {
    if (!is_open(site)) continue;
    const double total = guessed[site.callee];
    if (const auto stray = coverage.stray_calls.find(site.callee);
        stray != coverage.stray_calls.end()) {
      count = scaled(count, stray->second / total);
    } else if (const OldProgram::Function* old = state_.profiled_as(site.callee);
               old != nullptr && total > static_cast<double>(old->entries)) {
      count = scaled(count, static_cast<double>(old->entries) / total);
    }
  }
}

/// Raises the estimates for new helpers that have taken over a profiled call, as when a part of the
/// function was extracted. Together, their sites must run as often as that call did.
void Inference::follow_extracted_calls(std::vector<uint64_t>& counts,
                                       const InlineForest::Node& node, const Coverage& coverage,
                                       const symbols::LocationTable& locations) const {
  std::map<Name, double> missing = coverage.stray_calls;
  for (const auto& [callee, calls] : node.lost_calls) missing[callee] += static_cast<double>(calls);
  if (missing.empty()) return;
  std::map<Name, std::vector<size_t>> sites_of_helper;
  for (const auto& [i, site] : llvm::enumerate(locations.sites)) {
    missing.erase(site.callee);
    if (is_new(site.callee) && state_.build.locations(site.callee) != nullptr)
      sites_of_helper[site.callee].push_back(i);
  }
  std::map<Name, std::set<size_t>> sites_leading_to;
  for (const auto& [helper, sites] : sites_of_helper) {
    for (const symbols::Site& call : state_.build.locations(helper)->sites) {
      if (missing.contains(call.callee))
        sites_leading_to[call.callee].insert(sites.begin(), sites.end());
    }
  }
  // Each callee is judged against the same estimates, so that their order does not matter.
  const std::vector<uint64_t> before = counts;
  for (const auto& [callee, sites] : sites_leading_to) {
    double shortfall = missing[callee];
    for (const size_t i : sites) shortfall -= static_cast<double>(before[i]);
    if (shortfall <= 0) continue;
    for (const size_t i : sites) {
      const uint64_t share = scaled(1, shortfall / static_cast<double>(sites.size()));
      counts[i] = std::max(counts[i], llvm::SaturatingAdd(before[i], share));
    }
  }
}

/// Whether a site calls a function that has no counterpart in the profile.
bool Inference::is_new(Name callee) const {
  return callee != Name::kNone && !state_.pairs.is_taken(callee);
}

/// Whether the profile has a function and shows that it never ran.
bool Inference::is_cold(Name callee) const {
  const OldProgram::Function* old = state_.profiled_as(callee);
  return old != nullptr && old->entries == 0;
}

/// A callee that the old build kept out of line stays there, with the record that was measured.
bool Inference::is_worth_inlining(Name callee) const {
  const symbols::LocationTable* locations = state_.build.locations(callee);
  const OldProgram::Function* old = state_.profiled_as(callee);
  if (locations == nullptr || (old != nullptr && old->has_out_of_line_copy)) return false;
  if (!locations->blocks.empty()) return locations->sites.size() <= kInference.max_callee_sites;
  // Without control flow, the calls of a function are likely to run only if it has little else.
  return state_.build.find(callee)->is_optimized && !state_.has_probes &&
         locations->sites.size() <= kTuning.affinity.max_wrapper_size;
}

void Inference::fill_node(InlineForest& forest, uint32_t index,
                          const symbols::LocationTable& locations) {
  const InlineForest::Node& node = forest[index];
  const bool is_estimated = node.counts.empty();
  const Origin origin = origins_[index];
  Coverage coverage = coverage_of(forest, index, locations);
  std::vector<uint64_t> counts = locations.blocks.empty() ? guess_site_counts(node, locations)
                                                          : site_counts(forest, index, locations);
  if (!is_estimated && !locations.blocks.empty()) fit_to_callees(counts, coverage, locations);
  if (!is_estimated) follow_extracted_calls(counts, node, coverage, locations);

  const BlockModel& model = model_of(node.body.name, locations);
  for (const auto& [site, count] : llvm::zip(locations.sites, counts)) {
    const bool has_block = site.block != symbols::kNoBlock;
    const uint64_t key = site.key();
    if (count == 0 || coverage.calls.contains(key)) continue;
    // Code that was there before and left no samples never ran or was optimized away, and that will
    // happen again. But in a block that the profile knows, the same text may call a new overload.
    const bool is_new_block = has_block && !model.is_old[site.block];
    if (!is_estimated && model.map != nullptr && model.map->has_old_text(site.offset) &&
        (!is_new(site.callee) || is_new_block) && !coverage.stray_calls.contains(site.callee))
      continue;
    if (site.callee != Name::kNone && origin.depth < kInference.max_depth &&
        forest.size() < max_nodes_ && is_worth_inlining(site.callee) &&
        !is_recursive(forest, index, site.callee)) {
      const uint32_t helper = forest.inlinee(index, to_sample(location_of(site)), site.callee,
                                             state_.build.locations(site.callee)->checksum);
      forest[helper].estimated_entries =
          is_new(site.callee) ? std::max<uint64_t>(1, scaled(count, kInference.discount)) : count;
      forest[helper].has_changed = true;
      origins_.resize(forest.size(), {origin.ancestor, origin.depth + 1});
    } else if ((is_estimated || site.callee != Name::kNone || is_new_block) &&
               coverage.lines.insert(key).second) {
      estimates_.push_back({index, &site, count});
    }
  }
}

void Inference::add_estimates(InlineForest& forest, const std::vector<double>& measured) {
  std::vector<double> estimated(measured.size());
  for (const auto& [node, site, count] : estimates_) {
    if (!site->is_light) estimated[origins_[node].ancestor] += static_cast<double>(count);
  }
  for (auto [node, site, count] : estimates_) {
    const uint32_t ancestor = origins_[node].ancestor;
    const double allowed =
        kInference.max_estimated_ratio *
        std::max(measured[ancestor], static_cast<double>(forest[ancestor].estimated_entries));
    if (estimated[ancestor] > allowed)
      count = std::max<uint64_t>(1, scaled(count, allowed / estimated[ancestor]));
    if (!site->is_light) {
      for (const Name name : {Name::kNone, estimate_marker_})
        forest[node].counts.push_back({to_sample(location_of(*site)), 0, name, count});
    }
    forest[node].own_total += count;
    forest[ancestor].own_total -= count;
  }
}

void Inference::fill(InlineForest& forest) {
  const std::vector<double> measured = samples_below(forest);
  estimates_.clear();
  origins_.clear();
  for (uint32_t i = 0; i < forest.size(); ++i) origins_.push_back({i, 0});
  // A context-sensitive profile has no inlinees, so no nodes may be added to it.
  max_nodes_ = (flags_ & sample::kContexts) != 0
                   ? 0
                   : kInference.max_growth * forest.size() + kInference.growth_allowance;
  for (uint32_t i = 0; i < forest.size(); ++i) {
    const symbols::LocationTable* locations = state_.build.locations(forest[i].body.name);
    if (forest[i].has_changed && locations != nullptr) fill_node(forest, i, *locations);
  }
  add_estimates(forest, measured);
}

}  // namespace profpipe::match

#include "match/sample/site_estimates.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <set>

#include "match/program/block_counts.h"
#include "match/sample/locations.h"
#include "match/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kInference = kTuning.inference;

/// How often a block without a count is assumed to run when its parent does.
double share_of_branch(uint8_t percent, double rarity) {
  const double share = percent / 100.0;
  if (percent >= kTuning.control_flow.sure_percent) return share;
  return share * kInference.discount * (percent < kInference.likely_percent ? rarity : 1);
}

/// The factor by which a block that was inserted into a profiled function is rarer than it looks.
double rarity_of(const SiteEstimator::BlockModel& model, size_t block) {
  if (model.is_case[block] || model.has_moved_call[block]) return 1;
  return model.is_rewritten ? kInference.rewritten_branch : kInference.inserted_branch;
}

/// Whether too many of the samples in an old function's body are on lines that no longer have code.
bool is_rewritten(const Anchors& anchors, const LocationMap& map,
                  const symbols::LocationTable& locations, bool of_probes) {
  double all = 0;
  double lost = 0;
  for (const Anchor& anchor : anchors) {
    if (!anchor.count || signed_offset(anchor.location.offset, of_probes) <= 0) continue;
    const std::optional<Location> to = map(anchor.location);
    const bool is_kept =
        to && (map.has_old_text(to->offset) ||
               std::ranges::binary_search(locations.sites, to->offset, {}, &symbols::Site::offset));
    all += static_cast<double>(*anchor.count);
    lost += is_kept ? 0 : static_cast<double>(*anchor.count);
  }
  return lost > all * kInference.max_lost_share;
}

/// The counts of a node's blocks, as far as its lines or else its inlinees give them.
BlockCounts known_counts(InlineForest& forest, uint32_t index,
                         const symbols::LocationTable& locations, sample::Flags flags) {
  BlockCounts by_lines = counts_by_block(forest[index].counts, locations, flags);
  BlockCounts by_calls(locations.blocks.size());
  for (const uint32_t inlinee : forest[index].inlinees) {
    record_count(by_calls, locations, base_of(forest[inlinee].body.site, flags),
                 std::max(forest[inlinee].entries, forest[inlinee].estimated_entries));
  }
  for (auto [own, of_calls] : llvm::zip(by_lines, by_calls)) own = own ? own : of_calls;
  return by_lines;
}

/// For each block, whether it has a count or is nearly sure to lead to a block with one, as the
/// test of a loop leads to its body.
std::vector<bool> leads_to_count(const BlockCounts& known, llvm::ArrayRef<symbols::Block> blocks) {
  std::vector<bool> result(blocks.size());
  for (size_t i = blocks.size(); i-- > 0;) {
    const symbols::Block& block = blocks[i];
    if (known[i]) result[i] = true;
    if (result[i] && block.parent != symbols::kNoBlock && !block.loops &&
        block.percent >= kTuning.control_flow.sure_percent)
      result[block.parent] = true;
  }
  return result;
}

}  // namespace

uint64_t scaled(uint64_t count, double factor) {
  return static_cast<uint64_t>(std::min(static_cast<double>(count) * factor, 0x1p63));
}

/// Whether the profile has a function and shows that it never ran.
bool SiteEstimator::is_cold(Name callee) const {
  const OldProgram::Function* old = state_.profiled_as(callee);
  return old != nullptr && old->entries == 0;
}

const SiteEstimator::BlockModel& SiteEstimator::model_of(Name name,
                                                         const symbols::LocationTable& locations) {
  const auto [entry, is_first] = models_.try_emplace(name);
  BlockModel& model = entry->second;
  if (!is_first) return model;
  model.per_entry.resize(locations.blocks.size());
  model.is_old.resize(locations.blocks.size());
  model.has_calls = blocks_with_calls(locations);
  model.is_case = cases_of_switches(locations);
  model.has_moved_call.resize(locations.blocks.size());
  model.is_cold.resize(locations.blocks.size());
  for (const symbols::Site& site : locations.sites) {
    if (site.block != symbols::kNoBlock && is_cold(site.callee)) model.is_cold[site.block] = true;
  }
  const OldProgram::Function* source = state_.profiled_as(name);
  if (source == nullptr) return model;

  const LocationMap& map = maps_.find(source->bodies.front(), name);
  const Anchors& anchors = state_.old.body(source->name)->anchors;
  model.map = &map;
  model.is_rewritten = is_rewritten(anchors, map, locations, state_.has_probes);
  std::set<Name> merged;  // The callees on line 0.
  for (const Anchor& anchor : anchors) {
    if (signed_offset(anchor.location.offset, state_.has_probes) < 0)
      merged.insert(anchor.callees.begin(), anchor.callees.end());
  }
  for (const symbols::Site& site : locations.sites) {
    if (site.block != symbols::kNoBlock && state_.used_to_call(source->name, site.callee) &&
        (model.is_rewritten || merged.contains(state_.pairs.source(site.callee))))
      model.has_moved_call[site.block] = true;
  }
  BlockCounts hottest(locations.blocks.size());
  BlockCounts any(locations.blocks.size());
  for (const Anchor& anchor : anchors) {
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

std::vector<uint64_t> SiteEstimator::block_counts(InlineForest& forest, uint32_t index,
                                                  const symbols::LocationTable& locations) {
  const InlineForest::Node& node = forest[index];
  const BlockCounts known = known_counts(forest, index, locations, flags_);
  const BlockModel& model = model_of(node.body.name, locations);
  const BlockCounts below = least_counts(known, locations, model.is_case);
  const std::vector<bool> has_counted_body = leads_to_count(known, locations.blocks);
  const bool is_estimated = node.counts.empty();
  // A new branch is taken for a special case only if some old code is left to be the usual one.
  const bool is_all_new =
      is_estimated || llvm::none_of(known, [](auto count) { return count.has_value(); });
  std::vector<uint64_t> loop_entries(locations.blocks.size());  // Of the innermost loop around it.
  std::vector<uint64_t> counts;
  for (const symbols::Block& block : locations.blocks) {
    const size_t i = counts.size();
    if (block.parent != symbols::kNoBlock)
      loop_entries[i] = block.loops ? counts[block.parent] : loop_entries[block.parent];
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
    } else if (block.loops && (has_counted_body[i] || below[i] >= counts[block.parent])) {
      counts.push_back(*below[i]);
    } else if (!is_estimated && loop_entries[i] > 0 &&
               block.percent == kTuning.control_flow.in_loop_percent) {
      // The loop is left once for each time that it is entered.
      const uint64_t tests = counts[block.parent];
      counts.push_back(std::max(tests - std::min(tests, loop_entries[i]), below[i].value_or(0)));
    } else {
      const double rarity = is_all_new ? 1 : rarity_of(model, i);
      const double factor = block.loops ? trips : share_of_branch(block.percent, rarity);
      counts.push_back(std::max(scaled(counts[block.parent], factor), below[i].value_or(0)));
    }
  }
  return counts;
}

std::vector<uint64_t> SiteEstimator::site_counts(InlineForest& forest, uint32_t index,
                                                 const symbols::LocationTable& locations) {
  if (locations.blocks.empty()) return guess_site_counts(forest[index], locations);
  const std::vector<uint64_t> blocks = block_counts(forest, index, locations);
  std::vector<uint64_t> counts;
  for (const symbols::Site& site : locations.sites)
    counts.push_back(site.block == symbols::kNoBlock ? 0 : blocks[site.block]);
  return counts;
}

std::vector<const symbols::Site*> SiteEstimator::uncounted_lines(
    const InlineForest::Node& node, const symbols::LocationTable& locations) {
  // Only a profile that lists the lines which never ran shows that the others are unknown.
  if (state_.has_probes || !state_.build.find(node.body.name)->is_optimized ||
      std::ranges::count(node.counts, 0U, &sample::Count::value) == 0)
    return {};
  std::set<uint32_t> offsets;
  for (const sample::Count& count : node.counts) offsets.insert(count.location.offset);
  const LocationMap* map = model_of(node.body.name, locations).map;
  std::vector<const symbols::Site*> lines;
  for (const symbols::Site& site : locations.sites) {
    if (signed_offset(site.offset, false) > 0 && site.discriminator == 0 && !site.is_ignored &&
        !site.has_only_calls && (map == nullptr || !map->has_old_code(site.offset)) &&
        offsets.insert(site.offset).second)
      lines.push_back(&site);
  }
  if (lines.size() <
      std::max(kInference.min_uncounted_lines, offsets.size() / kInference.lines_per_uncounted))
    return {};
  return lines;
}

/// Optimized code has no control flow to go by, so this estimates only the entry and the calls of a
/// node that has no counts at all, such as a new wrapper.
std::vector<uint64_t> SiteEstimator::guess_site_counts(
    const InlineForest::Node& node, const symbols::LocationTable& locations) const {
  std::vector<uint64_t> counts(locations.sites.size());
  if (!node.counts.empty() || state_.has_probes || !state_.build.find(node.body.name)->is_optimized)
    return counts;
  const uint64_t entries = std::max(node.entries, node.estimated_entries);
  for (const auto& [site, count] : llvm::zip(locations.sites, counts)) {
    if (signed_offset(site.offset, state_.has_probes) < 0) continue;
    if (state_.is_new(site.callee)) {
      count = scaled(entries, kInference.discount);
    } else if (site.offset == locations.sites.front().offset && site.discriminator == 0) {
      count = entries;
    } else if (site.callee != Name::kNone && !is_cold(site.callee)) {
      count = scaled(entries, kInference.discount / 2);
    }
  }
  return counts;
}

}  // namespace profpipe::match

#include "match/sample/inference.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "match/sample/extracted_calls.h"
#include "match/sample/locations.h"
#include "match/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kInference = kTuning.inference;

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

Inference::Coverage Inference::coverage_of(InlineForest& forest, uint32_t index,
                                           const symbols::LocationTable& locations) const {
  Coverage coverage;
  for (const sample::Count& count : forest[index].counts) {
    const Location location = base_of(count.location, flags_);
    if (count.is_line()) {
      coverage.lines.insert(location.key());
    } else if (markers_.contains(count.name) || is_explained(locations, location, count.name)) {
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
  struct Guess {
    double calls = 0;
    double sites = 0;
  };
  std::map<Name, Guess> guessed;
  for (const auto& [site, count] : llvm::zip(locations.sites, counts)) {
    if (!is_open(site)) continue;
    guessed[site.callee].calls += static_cast<double>(count);
    guessed[site.callee].sites += 1;
  }
  for (const auto& [site, count] : llvm::zip(locations.sites, counts)) {
    if (!is_open(site)) continue;
    const auto [total, sites] = guessed[site.callee];
    if (const auto stray = coverage.stray_calls.find(site.callee);
        stray != coverage.stray_calls.end()) {
      // A stray call was made somewhere, even if every site seems cold.
      count = total > 0 ? scaled(count, stray->second / total) : scaled(1, stray->second / sites);
    } else if (const OldProgram::Function* old = state_.profiled_as(site.callee);
               old != nullptr && total > static_cast<double>(old->entries)) {
      count = scaled(count, static_cast<double>(old->entries) / total);
    }
  }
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

/// Gives a call target to each inlinee whose direct call has become an indirect one. The loader
/// promotes the call for an inlinee only if that is hot, and the later pass goes by call targets
/// alone. If the line has a count, the old call may have been a promoted one already, whose test is
/// on that line.
void Inference::add_indirect_targets(InlineForest& forest, uint32_t index, Coverage& coverage,
                                     const symbols::LocationTable& locations) {
  for (const uint32_t inlinee : forest[index].inlinees) {
    const InlineForest::Node& callee = forest[inlinee];
    const uint64_t key = base_of(callee.body.site, flags_).key();
    if (!callee.is_behind_pointer || callee.entries == 0 || !coverage.lines.insert(key).second)
      continue;
    const auto site = std::ranges::lower_bound(locations.sites, key, {}, &symbols::Site::key);
    estimates_.push_back({index, &*site, callee.entries, true, false, callee.body.name});
  }
}

void Inference::fill_node(InlineForest& forest, uint32_t index,
                          const symbols::LocationTable& locations) {
  const InlineForest::Node& node = forest[index];
  const bool is_estimated = node.counts.empty();
  const Origin origin = origins_[index];
  Coverage coverage = coverage_of(forest, index, locations);
  add_indirect_targets(forest, index, coverage, locations);
  std::vector<uint64_t> counts = estimator_.site_counts(forest, index, locations);
  if (!is_estimated && !locations.blocks.empty()) fit_to_callees(counts, coverage, locations);
  if (!is_estimated) follow_extracted_calls(counts, state_, node, coverage.stray_calls, locations);

  const SiteEstimator::BlockModel& model = estimator_.model_of(node.body.name, locations);
  std::optional<uint64_t> previous_key;
  for (const auto& [site, count] : llvm::zip(locations.sites, counts)) {
    const bool has_block = site.block != symbols::kNoBlock;
    const uint64_t key = site.key();
    // A location has one site for each of its direct callees, and each lists its indirect call.
    const bool is_repeat = std::exchange(previous_key, key) == key;
    if (count == 0 || coverage.calls.contains(key)) continue;
    const Name target = is_repeat ? Name::kNone : references_.target_of(site);
    // Code that was there before and left no samples never ran or was optimized away, and that will
    // happen again. But in a block that the profile knows, the same text may call a new overload.
    const bool is_new_block = has_block && !model.is_old[site.block];
    if (!is_estimated && target == Name::kNone && model.map != nullptr &&
        model.map->has_old_code(site.offset) && (!state_.is_new(site.callee) || is_new_block) &&
        !coverage.stray_calls.contains(site.callee))
      continue;
    const bool has_run = is_estimated ? origin.has_run && site.block == 0 : !is_new_block;
    if (site.callee != Name::kNone && origin.depth < kInference.max_depth &&
        forest.size() < max_nodes_ && is_worth_inlining(site.callee) &&
        !is_recursive(forest, index, site.callee)) {
      const uint32_t helper = forest.inlinee(index, to_sample(location_of(site)), site.callee,
                                             state_.build.locations(site.callee)->checksum);
      forest[helper].estimated_entries =
          state_.is_new(site.callee) ? std::max<uint64_t>(1, scaled(count, kInference.discount))
                                     : count;
      forest[helper].has_changed = true;
      origins_.resize(forest.size(), {origin.ancestor, origin.depth + 1, has_run});
    } else if (is_estimated || site.callee != Name::kNone || target != Name::kNone ||
               is_new_block) {
      estimates_.push_back(
          {index, &site, count, coverage.lines.insert(key).second, has_run, target});
    }
  }
}

/// Gives many lines without a count a small one each, so that they are not optimized as cold.
void Inference::warm_node(const InlineForest::Node& node, uint32_t index,
                          const symbols::LocationTable& locations) {
  const std::vector<const symbols::Site*> lines = estimator_.uncounted_lines(node, locations);
  if (lines.empty()) return;
  const uint64_t count = scaled(std::ranges::max(node.counts, {}, &sample::Count::value).value,
                                kInference.uncounted_share);
  llvm::DenseSet<uint64_t> estimated;
  for (const Estimate& estimate : llvm::reverse(estimates_)) {
    if (estimate.node != index) break;
    estimated.insert(estimate.site->key());
  }
  for (const symbols::Site* site : lines) {
    if (count > 0 && !estimated.contains(site->key()))
      estimates_.push_back({index, site, count, true, false, Name::kNone});
  }
}

/// Lists the estimates for the nodes that have changed, and adds the inlinees that they call for.
void Inference::estimate(InlineForest& forest) {
  estimates_.clear();
  origins_.clear();
  for (uint32_t i = 0; i < forest.size(); ++i) origins_.push_back({i, 0});
  // A context-sensitive profile has no inlinees, so no nodes may be added to it.
  max_nodes_ = (flags_ & sample::kContexts) != 0
                   ? 0
                   : kInference.max_growth * forest.size() + kInference.growth_allowance;
  for (uint32_t i = 0; i < forest.size(); ++i) {
    const symbols::LocationTable* locations = state_.build.locations(forest[i].body.name);
    if (!forest[i].has_changed || locations == nullptr) continue;
    fill_node(forest, i, *locations);
    warm_node(forest[i], i, *locations);
  }
}

void Inference::cap_estimates(InlineForest& forest, const std::vector<double>& measured) {
  std::vector<double> estimated(measured.size());
  for (const Estimate& estimate : estimates_) {
    if (estimate.needs_line && !estimate.site->is_light)
      estimated[origins_[estimate.node].ancestor] += static_cast<double>(estimate.count);
  }
  for (Estimate& estimate : estimates_) {
    const uint32_t ancestor = origins_[estimate.node].ancestor;
    const double allowed =
        kInference.max_estimated_ratio *
        std::max(measured[ancestor], static_cast<double>(forest[ancestor].estimated_entries));
    if (estimated[ancestor] > allowed)
      estimate.count = std::max<uint64_t>(1, scaled(estimate.count, allowed / estimated[ancestor]));
  }
}

void Inference::add_estimates(InlineForest& forest) const {
  for (const auto& [index, site, count, needs_line, has_run, target] : estimates_) {
    InlineForest::Node& node = forest[index];
    const sample::Location location = to_sample(location_of(*site));
    if (target != Name::kNone) {
      for (const Name name : {target, markers_.calls})
        node.counts.push_back({location, 0, name, count});
    }
    if (!needs_line) continue;
    node.own_total += scaled(count, total_per_sample_);
    if (site->is_light) continue;
    for (const Name name : {Name::kNone, markers_.samples})
      node.counts.push_back({location, 0, name, count});
  }
}

void Inference::fill(InlineForest& forest) {
  const std::vector<double> measured = samples_below(forest);
  estimate(forest);
  cap_estimates(forest, measured);
  add_estimates(forest);
  for (const auto& [index, site, count, needs_line, has_run, target] : estimates_) {
    if (needs_line) forest[origins_[index].ancestor].own_total -= scaled(count, total_per_sample_);
    // A function that is not in the profile may just never have run. It is surely new only if it is
    // called from a block that did.
    if (const Name callee = target != Name::kNone ? target : site->callee;
        has_run && state_.is_new(callee))
      calls_of_new_[callee] = llvm::SaturatingAdd(calls_of_new_[callee], count);
  }
}

std::vector<sample::Function> Inference::records_of_new_functions() {
  std::vector<sample::Function> records;
  if ((flags_ & sample::kContexts) != 0) return records;
  for (const auto& [name, calls] : calls_of_new_) {
    const symbols::LocationTable* locations = state_.build.locations(name);
    if (locations == nullptr || locations->blocks.empty()) continue;
    InlineForest forest;
    InlineForest::Node& root = forest[forest.add_root(name, locations->checksum)];
    root.estimated_entries = calls;
    root.has_changed = true;
    estimate(forest);
    add_estimates(forest);
    sample::Function first;
    first.flags = flags_;
    first.head = calls;
    llvm::append_range(records, forest.take(first));
  }
  return records;
}

}  // namespace profpipe::match

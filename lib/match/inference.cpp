#include "match/inference.h"

#include <llvm/ADT/DenseSet.h>

#include <algorithm>

namespace profpipe::match {
namespace {

constexpr size_t kMaxDepth = 4;
constexpr size_t kMaxHelperSites = 100;

/// Against what a function's profile had: the nodes it may grow to, and the samples guessed.
constexpr size_t kMaxGrowth = 3;
constexpr double kMaxGuessed = 2;

// These are low on purpose: new branches often handle errors, new helpers are partly optimized
// away, and new loops are often short. One without calls is more likely to copy or scan.
constexpr double kTrustInGuess = 0.7;
constexpr double kTripsOfNewLoop = 1.5;
constexpr double kTripsOfNewLeafLoop = 5;

using Counts = std::vector<std::optional<uint64_t>>;

/// As the loader does it, a block gets the largest count in it.
void note(Counts& blocks, const symbols::Outline& outline, Location location, uint64_t count) {
  const auto site =
      std::ranges::lower_bound(outline.sites, location.key(), {}, &symbols::Site::place);
  if (site == outline.sites.end() || site->place() != location.key() ||
      site->block == symbols::kNoBlock)
    return;
  blocks[site->block] = std::max(blocks[site->block].value_or(0), count);
}

uint64_t scaled(uint64_t count, double factor) {
  return static_cast<uint64_t>(std::min(static_cast<double>(count) * factor, 0x1p63));
}

/// By block: whether it, or one that it dominates, calls anything.
std::vector<bool> blocks_with_calls(const symbols::Outline& outline) {
  std::vector<bool> calls(outline.blocks.size());
  for (const symbols::Site& site : outline.sites) {
    if (site.block != symbols::kNoBlock && (site.callee != Name::kNone || site.calls_indirectly))
      calls[site.block] = true;
  }
  for (size_t i = calls.size(); i-- > 0;) {
    if (calls[i] && outline.blocks[i].parent != symbols::kNoBlock)
      calls[outline.blocks[i].parent] = true;
  }
  return calls;
}

/// By node: the samples on its lines and on those of its inlinees.
std::vector<double> samples_below(Forest& forest) {
  std::vector<double> samples(forest.size());
  for (uint32_t i = forest.size(); i-- > 0;) {
    samples[i] += static_cast<double>(sample::sum_of_lines(forest[i].counts));
    if (forest[i].body.parent != sample::kNoBody) samples[forest[i].body.parent] += samples[i];
  }
  return samples;
}

/// A guess about recursion would multiply with each level.
bool recurs(Forest& forest, uint32_t place, Name callee) {
  for (size_t level = 0; level <= kMaxDepth && place != sample::kNoBody; ++level) {
    if (forest[place].body.name == callee) return true;
    place = forest[place].body.parent;
  }
  return false;
}

}  // namespace

const Inference::Model& Inference::model_of(Name name, const symbols::Outline& outline) {
  const auto [place, is_new] = models_.try_emplace(name);
  Model& model = place->second;
  if (!is_new) return model;
  model.per_entry.resize(outline.blocks.size());
  model.is_old.resize(outline.blocks.size());
  model.has_calls = blocks_with_calls(outline);
  model.is_cold.resize(outline.blocks.size());
  for (const symbols::Site& site : outline.sites) {
    const OldProgram::Function* callee = programs_.profiled_as(site.callee);
    if (site.block != symbols::kNoBlock && callee != nullptr && callee->entries == 0)
      model.is_cold[site.block] = true;
  }
  const OldProgram::Function* source = programs_.profiled_as(name);
  if (source == nullptr) return model;

  const Relocation& relocation = relocations_[source->sketches.front()];
  Counts hottest(outline.blocks.size());
  Counts any(outline.blocks.size());
  for (const Spot& spot : programs_.old.sketch(source->name)->spots) {
    const std::optional<Location> to = relocation(spot.location).to;
    if (to) note(any, outline, *to, 0);
    if (to && spot.count) note(hottest, outline, *to, *spot.count);
  }
  for (size_t i = 0; i < any.size(); ++i) {
    model.is_old[i] = any[i].has_value();
    if (hottest[i] && hottest.front() > 0)
      model.per_entry[i] = static_cast<double>(*hottest[i]) / static_cast<double>(*hottest.front());
  }
  return model;
}

std::vector<uint64_t> Inference::block_counts(Forest& forest, uint32_t place,
                                              const symbols::Outline& outline) {
  const Forest::Node& node = forest[place];
  Counts by_lines(outline.blocks.size());
  Counts by_calls(outline.blocks.size());
  for (const sample::Count& count : node.counts) {
    if (count.is_line())
      note(by_lines, outline, base_of(count.location, programs_.flags), count.value);
  }
  for (const uint32_t inlinee : node.inlinees) {
    note(by_calls, outline, base_of(forest[inlinee].body.site, programs_.flags),
         std::max(forest[inlinee].entries, forest[inlinee].guessed_entries));
  }

  const Model& model = model_of(node.body.name, outline);
  const bool is_guessed = node.counts.empty();
  std::vector<uint64_t> counts;
  for (const symbols::Block& block : outline.blocks) {
    const size_t i = counts.size();
    const double trips = model.has_calls[i] ? kTripsOfNewLoop : kTripsOfNewLeafLoop;
    if (by_lines[i] || by_calls[i]) {
      counts.push_back(by_lines[i] ? *by_lines[i] : *by_calls[i]);
    } else if (block.parent == symbols::kNoBlock) {
      counts.push_back(std::max(node.entries, node.guessed_entries));
    } else if (is_guessed && model.per_entry[i]) {
      counts.push_back(scaled(counts.front(), std::min(*model.per_entry[i], trips)));
    } else if ((model.is_old[i] && !is_guessed) || model.is_cold[i]) {
      counts.push_back(0);
    } else {
      counts.push_back(
          scaled(counts[block.parent], block.loops ? trips : kTrustInGuess * block.percent / 100));
    }
  }
  return counts;
}

bool Inference::is_worth_inlining(Name callee) const {
  const symbols::Outline* outline = programs_.build.outline(callee);
  return outline != nullptr && !outline->blocks.empty() && outline->sites.size() <= kMaxHelperSites;
}

void Inference::fill_node(Forest& forest, uint32_t place, const symbols::Outline& outline) {
  const std::vector<uint64_t> counts = block_counts(forest, place, outline);
  const Forest::Node& node = forest[place];
  const Origin origin = origins_[place];
  llvm::DenseSet<uint64_t> lines;
  llvm::DenseSet<uint64_t> calls;
  for (const sample::Count& count : node.counts)
    (count.is_line() ? lines : calls).insert(base_of(count.location, programs_.flags).key());
  for (const uint32_t inlinee : node.inlinees) {
    const sample::Body& body = forest[inlinee].body;
    if (programs_.build.find(body.name) != nullptr)
      calls.insert(base_of(body.site, programs_.flags).key());
  }

  const Model& model = model_of(node.body.name, outline);
  const bool is_guessed = node.counts.empty();
  for (const symbols::Site& site : outline.sites) {
    const uint64_t count = site.block == symbols::kNoBlock ? 0 : counts[site.block];
    if (count == 0 || calls.contains(site.place())) continue;
    if (site.callee != Name::kNone && origin.depth < kMaxDepth && forest.size() < most_nodes_ &&
        is_worth_inlining(site.callee) && !recurs(forest, place, site.callee)) {
      const uint32_t helper = forest.inlinee(place, location_of(site), site.callee,
                                             programs_.build.outline(site.callee)->checksum);
      const bool is_new = programs_.pairs.source(site.callee) == Name::kNone;
      forest[helper].guessed_entries =
          is_new ? std::max<uint64_t>(1, scaled(count, kTrustInGuess)) : count;
      forest[helper].has_changed = true;
      origins_.resize(forest.size(), {origin.payer, origin.depth + 1});
    } else if ((is_guessed || !model.is_old[site.block] || site.callee != Name::kNone) &&
               lines.insert(site.place()).second) {
      guesses_.push_back({place, &site, count});
    }
  }
}

void Inference::add_guesses(Forest& forest, const std::vector<double>& measured) {
  std::vector<double> guessed(measured.size());
  for (const auto& [node, site, count] : guesses_) {
    if (!site->is_light) guessed[origins_[node].payer] += static_cast<double>(count);
  }
  for (auto [node, site, count] : guesses_) {
    const uint32_t payer = origins_[node].payer;
    const double allowed =
        kMaxGuessed * std::max(measured[payer], static_cast<double>(forest[payer].guessed_entries));
    if (guessed[payer] > allowed)
      count = std::max<uint64_t>(1, scaled(count, allowed / guessed[payer]));
    if (!site->is_light) forest[node].counts.push_back({location_of(*site), 0, Name::kNone, count});
    forest[node].own_total += count;
    forest[payer].own_total -= count;
  }
}

void Inference::fill(Forest& forest) {
  const std::vector<double> measured = samples_below(forest);
  guesses_.clear();
  origins_.clear();
  for (uint32_t i = 0; i < forest.size(); ++i) origins_.push_back({i, 0});
  // Contexts have no inlinees.
  most_nodes_ = (programs_.flags & sample::kContexts) != 0 ? 0 : kMaxGrowth * forest.size() + 64;
  for (uint32_t i = 0; i < forest.size(); ++i) {
    const symbols::Outline* outline = programs_.build.outline(forest[i].body.name);
    if (forest[i].has_changed && outline != nullptr && !outline->blocks.empty())
      fill_node(forest, i, *outline);
  }
  add_guesses(forest, measured);
}

}  // namespace profpipe::match

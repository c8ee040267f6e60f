#include "match/instr/cases.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "match/instr/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kBlending = kInstrTuning.blending;

/// The part of an old case's count that a new case asks for.
struct Claim {
  size_t old_case;
  size_t new_case;
  double share;
};

/// Each new case spreads a claim of 1 over the old ones that resemble it. What is left, if none
/// does, stands for being new.
std::vector<Claim> claims_of(const OldSite& old, std::span<const Layout::Edge> edges,
                             const SiteFeatures& site) {
  const std::vector<Layout::Edge>& old_edges = old.function->layout->blocks[old.site().block].edges;
  const bool compares_all = old_edges.size() * edges.size() <= kInstrTuning.search.cases;
  std::unordered_map<uint32_t, size_t> by_label;
  for (size_t i = 0; i < old_edges.size(); ++i) by_label.try_emplace(old_edges[i].label, i);

  std::vector<Claim> claims;
  for (size_t j = 0; j < edges.size(); ++j) {
    const auto same_label = by_label.find(edges[j].label);
    if (!compares_all && same_label == by_label.end()) continue;
    std::vector<Claim> own;
    double total = std::exp(kBlending.case_sharpness * kBlending.case_prior);
    const size_t first = compares_all ? 0 : same_label->second;
    for (size_t i = first; i < (compares_all ? old_edges.size() : first + 1); ++i) {
      const bool has_same_value = edges[j].label != 0 && edges[j].label == old_edges[i].label;
      const float score = compare_regions(old.features.outcomes[i], site.outcomes[j]) +
                          (has_same_value ? kInstrTuning.scoring.case_value : 0);
      own.push_back({i, j, std::exp(kBlending.case_sharpness * score)});
      total += own.back().share;
    }
    // Faint claims would give every case that never ran a small count.
    for (Claim claim : own) {
      claim.share /= total;
      if (claim.share >= kBlending.min_case_share) claims.push_back(claim);
    }
  }
  return claims;
}

}  // namespace

void carry_cases(const OldSite& old, const Layout& layout, const SiteFeatures& site,
                 std::span<double> probabilities) {
  const auto& old_counts = old.function->flow.edges[old.site().block];
  const std::vector<Claim> claims = claims_of(old, layout.blocks[site.site->block].edges, site);
  std::vector<double> claimed(old_counts.size());
  std::vector<double> explained(probabilities.size());
  for (const Claim& claim : claims) {
    claimed[claim.old_case] += claim.share;
    explained[claim.new_case] += claim.share;
  }
  std::vector<double> counts(probabilities.size());
  for (const Claim& claim : claims) {
    counts[claim.new_case] += static_cast<double>(old_counts[claim.old_case]) * claim.share /
                              std::max(kBlending.min_explained, claimed[claim.old_case]);
  }
  const double mean = static_cast<double>(old.count()) / static_cast<double>(old_counts.size());
  for (size_t j = 0; j < counts.size(); ++j) {
    if (explained[j] < kBlending.min_explained)
      counts[j] += (1 - explained[j]) * kBlending.new_case * mean;
  }
  const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
  if (total == 0) return;
  for (size_t j = 0; j < counts.size(); ++j) probabilities[j] = counts[j] / total;
}

}  // namespace profpipe::match

#include "match/instr/cases.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "match/instr/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kCases = kInstrTuning.cases;

/// A case of the other switch, and how much it resembles a given one.
struct Rival {
  size_t index = 0;
  float score = -1;
};

class CaseMatcher {
 public:
  CaseMatcher(const OldSite& old, const Layout& layout, const SiteFeatures& site)
      : old_(old.features),
        new_(site),
        old_edges_(old.function->layout->blocks[old.site().block].edges),
        edges_(layout.blocks[site.site->block].edges),
        old_counts_(old.function->flow.edges[old.site().block]),
        mean_(static_cast<double>(old.count()) / static_cast<double>(old_edges_.size())),
        rivals_(edges_.size()),
        heirs_(old_edges_.size()) {
    std::unordered_map<uint32_t, size_t> by_label;
    for (size_t i = 0; i < old_edges_.size(); ++i) by_label.try_emplace(old_edges_[i].label, i);
    for (size_t j = 0; j < edges_.size(); ++j) {
      if (old_edges_.size() * edges_.size() <= kCases.max_pairs) {
        for (size_t i = 0; i < old_edges_.size(); ++i) compare(i, j);
      } else if (const auto found = by_label.find(edges_[j].label); found != by_label.end()) {
        compare(found->second, j);
      }
    }
  }

  /// The old case of a new one, if each is the other's best and they are alike enough.
  const Rival* partner(size_t j) const {
    if (rivals_[j].empty()) return nullptr;
    const Rival& best = rivals_[j].front();
    return heirs_[best.index].index == j && best.score >= kCases.paired ? &best : nullptr;
  }

  /// A case without a partner takes a blend of the old ones that resemble it, and of a guess.
  double count(size_t j) const {
    if (const Rival* old = partner(j)) return static_cast<double>(old_counts_[old->index]);
    double total = std::exp(kCases.sharpness * kCases.prior);
    double sum = total * kCases.share_of_mean * mean_;
    for (const Rival& old : rivals_[j]) {
      const bool is_taken = partner(heirs_[old.index].index) != nullptr;
      const double weight = std::exp(kCases.sharpness * old.score);
      total += weight;
      sum += weight * static_cast<double>(old_counts_[old.index]) *
             (is_taken ? kCases.share_of_taken : 1);
    }
    return sum / total;
  }

 private:
  void compare(size_t i, size_t j) {
    const bool has_same_value = edges_[j].label != 0 && edges_[j].label == old_edges_[i].label;
    const float score = compare_regions(old_.outcomes[i], new_.outcomes[j]) +
                        kCases.line * compare_lines(old_.case_lines[i], new_.case_lines[j]) +
                        (has_same_value ? kCases.value : 0);
    if (score > heirs_[i].score) heirs_[i] = {j, score};
    std::vector<Rival>& rivals = rivals_[j];
    rivals.insert(std::ranges::upper_bound(rivals, score, std::greater(), &Rival::score),
                  {i, score});
    if (rivals.size() > kCases.rivals) rivals.pop_back();
  }

  const SiteFeatures& old_;
  const SiteFeatures& new_;
  std::span<const Layout::Edge> old_edges_;
  std::span<const Layout::Edge> edges_;
  std::span<const uint64_t> old_counts_;
  double mean_;
  std::vector<std::vector<Rival>> rivals_;  // The best old cases of each new one, in order.
  std::vector<Rival> heirs_;                // The best new case of each old one.
};

}  // namespace

bool carry_cases(const OldSite& old, const Layout& layout, const SiteFeatures& site,
                 std::span<double> probabilities, std::span<double> floors) {
  const CaseMatcher matcher(old, layout, site);
  std::vector<double> counts;
  double paired = 0;
  for (size_t j = 0; j < probabilities.size(); ++j) {
    counts.push_back(matcher.count(j));
    const Rival* partner = matcher.partner(j);
    if (partner == nullptr) continue;
    paired += counts.back();
    if (partner->score >= kCases.certain) floors[j] = 0;
  }
  const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
  if (total == 0) return false;
  for (size_t j = 0; j < counts.size(); ++j) probabilities[j] = counts[j] / total;
  return paired > kCases.paired_share * static_cast<double>(old.count());
}

}  // namespace profpipe::match

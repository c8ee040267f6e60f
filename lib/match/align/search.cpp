#include "match/align/search.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "match/align/band.h"
#include "match/program/block_counts.h"
#include "match/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kAlignment = kTuning.alignment;

/// An upper bound on step_score(), which prunes the search.
constexpr float kBestStep =
    kAlignment.counts_agree + kAlignment.same_discriminator - kAlignment.other_discriminator;

constexpr float kImpossible = -1e30F;

float discriminator_score(uint32_t a, uint32_t b) {
  return a != b ? kAlignment.other_discriminator : a != 0 ? kAlignment.same_discriminator : 0;
}

/// How far a function has become longer than expected, from -1 to 1.
float growth_of(const Sides& sides) {
  const auto before = static_cast<float>(sides.old_items.back().line);
  const auto after = static_cast<float>(sides.new_items.back().line);
  return std::clamp((after - before) / (1 + kAlignment.full_growth * before), -1.0F, 1.0F);
}

class Search {
 public:
  explicit Search(const Sides& sides)
      : sides_(sides),
        band_width_(std::min(new_.size(),
                             std::max(kAlignment.min_band_width,
                                      kAlignment.max_cells / (problem_.old_anchors.size() + 1)))) {}

  float pair_score(size_t i, size_t j) const {
    const Anchor* a = old_[i].anchor;
    const Anchor* b = new_[j].anchor;
    if (!sides_.may_align(old_[i], new_[j])) return kImpossible;
    if (a == nullptr) return kAlignment.function_start;
    // A profile cannot show the calls of code that never ran, so they are no reason to move it.
    const bool stays_idle =
        a->count == 0 && a->callees.empty() && a->shape == 0 && old_[i].key() == new_[j].key();
    float score = kAlignment.aligned + (stays_idle ? 0 : sides_.call_score(*a, *b)) +
                  discriminator_score(a->location.discriminator, b->location.discriminator);
    if (problem_.is_optimized && !old_[i].is_pinned() && gains_blocks(i, j))
      score += kAlignment.gained_blocks;
    if (a->shape != 0 && b->shape != 0)
      score += a->shape == b->shape ? kAlignment.same_shape : kAlignment.other_shape;
    if (a->shape == 0 && b->is_ignored && !old_[i].is_pinned() && !problem_.of_probes)
      score += kAlignment.only_jumps;
    if (old_[i].is_pinned() && old_[i].key() == new_[j].key())
      score += kAlignment.pinned_discriminator;
    if (is_hot(*a) && is_unlikely(*b) && !old_[i].is_pinned())
      score += kAlignment.hot_in_unlikely_block;
    // Even a fresh profile has such counts, where the optimizer moved code into a loop.
    if (is_repeated(*a) && is_outside_loops(*b) && !old_[i].is_pinned() &&
        a->location != b->location)
      score += kAlignment.repeated_outside_loop;
    if (old_[i].is_expected_on(new_[j].line)) score += kAlignment.edited_line * old_[i].similarity;
    const auto distance = static_cast<uint32_t>(std::abs(new_[j].line - old_[i].line));
    return score + kAlignment.distance * static_cast<float>(std::bit_width(distance));
  }

  float score(const Path& path) const {
    float total = 0;
    for (size_t k = 0; k < path.size(); ++k) {
      const auto [i, j] = path[k];
      total +=
          pair_score(i, j) + (k > 0 ? step_score(path[k - 1].first, path[k - 1].second, i, j) : 0);
    }
    return total;
  }

  Path best_path() {
    band_starts_ = band_starts(sides_, band_width_);
    cells_.assign(old_.size() * band_width_, {});
    // These track the best cell so far in each column, left of the band, and overall. In them,
    // `before` is the index of that cell itself.
    std::vector<Cell> column_best(new_.size());
    Cell behind;
    Cell overall;
    const auto keep_better = [](Cell& kept, Cell other) {
      kept = other.score > kept.score ? other : kept;
    };
    for (size_t i = 0; i < old_.size(); ++i) {
      for (size_t j = i > 0 ? band_starts_[i - 1] : 0; j < band_starts_[i]; ++j)
        keep_better(behind, column_best[j]);
      Cell far = behind;
      for (size_t j = band_starts_[i]; j < band_starts_[i] + band_width_; ++j) {
        const auto index = static_cast<uint32_t>(i * band_width_ + j - band_starts_[i]);
        if (const float own = pair_score(i, j); own > kImpossible) {
          cells_[index] = best_step_to(i, j, far);
          cells_[index].score += own;
        }
        keep_better(far, column_best[j]);
        keep_better(column_best[j], {cells_[index].score, index});
        keep_better(overall, column_best[j]);
      }
    }
    Path path;
    for (uint32_t index = overall.before; index != kUnaligned; index = cells_[index].before) {
      path.emplace_back(index / band_width_,
                        band_starts_[index / band_width_] + index % band_width_);
    }
    std::ranges::reverse(path);
    return path;
  }

 private:
  struct Cell {
    float score = kImpossible;
    uint32_t before = kUnaligned;  // The index in cells_ of the previous pair.
  };

  /// Whether an old anchor ran at least half as often as the first of its function.
  bool is_hot(const Anchor& anchor) const {
    const std::optional<uint64_t> first = problem_.old_anchors.front().count;
    return first > 0 && anchor.count > *first / 2;
  }

  /// Whether an old anchor ran so much more often than the first that it must have been in a loop.
  bool is_repeated(const Anchor& anchor) const {
    const std::optional<uint64_t> first = problem_.old_anchors.front().count;
    return first > 0 && anchor.count > llvm::SaturatingMultiply(*first, kAlignment.min_repeats);
  }

  /// Whether an old anchor had its line to itself, and a new one is the first of several on its
  /// line.
  bool gains_blocks(size_t i, size_t j) const {
    return old_[i].discriminator == 0 && old_[i].ends_line && new_[j].discriminator == 0 &&
           j + 1 < new_.size() && new_[j + 1].line == new_[j].line;
  }

  bool is_outside_loops(const Anchor& anchor) const {
    return anchor.block != symbols::kNoBlock && !sides_.is_in_loop[anchor.block];
  }

  bool is_unlikely(const Anchor& anchor) const {
    return anchor.block != symbols::kNoBlock && sides_.is_unlikely[anchor.block];
  }

  /// Scores how well the counts of old anchors a1 and a2 suit the blocks of new anchors b1 and b2.
  float count_score(const Anchor& a1, const Anchor& b1, const Anchor& a2, const Anchor& b2) const {
    if (!a1.count || !a2.count || b1.block == symbols::kNoBlock || b2.block == symbols::kNoBlock)
      return 0;
    const uint64_t first = *a1.count;
    const uint64_t second = *a2.count;
    if (first == 0 && second == 0) return 0;
    const float gap = relative_gap(first, second);
    const float penalty =
        kAlignment.counts_disagree * std::min(1.0F, kAlignment.count_gap_slope * gap);
    if (b1.block == b2.block)
      return gap < kAlignment.count_tolerance ? kAlignment.counts_agree : penalty;
    if (gap == 0) return kAlignment.equal_in_other_blocks;
    const symbols::Block& hotter = problem_.blocks[first > second ? b1.block : b2.block];
    const bool outruns_parent =
        !hotter.loops && hotter.parent == (first > second ? b2.block : b1.block);
    return outruns_parent ? penalty : 0;
  }

  /// Scores the insertion of lines, or their deletion if `lines` is negative.
  float shift_score(int32_t lines) const {
    if (lines == 0) return 0;
    const auto doublings =
        static_cast<float>(std::bit_width(static_cast<uint32_t>(std::abs(lines))));
    return kAlignment.shift + kAlignment.shift_per_doubling * doublings +
           ((lines > 0) == (growth_ > 0) ? kAlignment.shift_with_growth * std::abs(growth_) : 0);
  }

  /// Scores the step from the pair (pi, pj) to the pair (i, j).
  float step_score(size_t pi, size_t pj, size_t i, size_t j) const {
    float score = shift_score((new_[j].line - new_[pj].line) - (old_[i].line - old_[pi].line));
    score += kAlignment.skipped_anchor *
             static_cast<float>(std::min(j - pj - 1, kAlignment.max_skips_charged));
    if (old_[pi].anchor == nullptr || old_[i].anchor == nullptr)
      return std::max<float>(score, kAlignment.far_jump);
    score += count_score(*old_[pi].anchor, *new_[pj].anchor, *old_[i].anchor, *new_[j].anchor);
    // Within one line, such as a macro expansion, discriminators also shift in runs. There the
    // difference from the previous discriminator is scored instead of its value. No run starts at
    // 0, since the code without a discriminator stays first on its line.
    if (old_[i].own_line == old_[pi].own_line && new_[j].line == new_[pj].line &&
        old_[pi].discriminator != 0) {
      score += discriminator_score(old_[i].discriminator - old_[pi].discriminator,
                                   new_[j].discriminator - new_[pj].discriminator) -
               discriminator_score(old_[i].discriminator, new_[j].discriminator);
    }
    return std::max<float>(score, kAlignment.far_jump);
  }

  /// The best way to reach (i, j): by a step from a nearby cell, by a jump from `far`, which is the
  /// best of all earlier cells, or by starting a new path.
  Cell best_step_to(size_t i, size_t j, Cell far) const {
    Cell best = far.score + kAlignment.far_jump > 0
                    ? Cell{far.score + kAlignment.far_jump, far.before}
                    : Cell{0};
    for (size_t pi = i - std::min(i, kAlignment.old_lookback); pi < i; ++pi) {
      const auto consider = [&](size_t pj) {
        if (pj >= j || pj < band_starts_[pi] || pj >= band_starts_[pi] + band_width_) return;
        const size_t index = pi * band_width_ + pj - band_starts_[pi];
        if (cells_[index].score + kBestStep <= best.score) return;
        const float score = cells_[index].score + step_score(pi, pj, i, j);
        if (score > best.score) best = {score, static_cast<uint32_t>(index)};
      };
      for (size_t pj = j - std::min(j, kAlignment.new_lookback); pj < j; ++pj) consider(pj);
      if (j > kAlignment.new_lookback &&
          new_[j].line - new_[j - kAlignment.new_lookback].line <= old_[i].line - old_[pi].line) {
        consider(sides_.shifted(pi, new_[j].line - old_[i].line));
      }
    }
    return best;
  }

  const Sides& sides_;
  const AlignmentProblem& problem_ = sides_.problem;
  const std::vector<Item>& old_ = sides_.old_items;
  const std::vector<Item>& new_ = sides_.new_items;
  float growth_ = growth_of(sides_);
  size_t band_width_;                // How many new items each old item is compared with.
  std::vector<size_t> band_starts_;  // The first of those, for each old item.
  std::vector<Cell> cells_;
};

}  // namespace

float score_of_pair(const Sides& sides, size_t i, size_t j) {
  return Search(sides).pair_score(i, j);
}

float score_of_path(const Sides& sides, const Path& path) { return Search(sides).score(path); }

Path best_path(const Sides& sides) { return Search(sides).best_path(); }

}  // namespace profpipe::match

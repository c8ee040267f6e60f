#include "match/align/alignment.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <span>

#include "match/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kAlignment = kTuning.alignment;

/// An upper bound on step_score(), which prunes the search.
constexpr float kBestStep =
    kAlignment.counts_agree + kAlignment.same_discriminator - kAlignment.other_discriminator;

constexpr float kImpossible = -1e30F;

/// An anchor in source order. The item without an anchor stands for the function's first line.
struct Item {
  int32_t line;  // For an old anchor, the new line where it is expected.
  uint32_t discriminator;
  const Anchor* anchor;
  int32_t own_line = 0;
  float similarity = 0;  // That of the text of its own line and of the expected one.

  auto key() const { return std::tuple(line, anchor != nullptr, discriminator); }
  bool is_pinned() const { return similarity == 1; }
};

std::vector<Item> in_source_order(const Anchors& anchors, bool of_probes, const LineMap& lines) {
  std::vector<Item> items = {{0, 0, nullptr}};
  for (const Anchor& anchor : anchors) {
    const int32_t line = signed_offset(anchor.location.offset, of_probes);
    items.push_back(
        {lines[line].to, anchor.location.discriminator, &anchor, line, lines[line].similarity});
  }
  std::ranges::sort(items, {}, [](const Item& item) {
    return std::tuple(item.line, item.anchor != nullptr, item.own_line, item.discriminator);
  });
  return items;
}

/// The longest subsequence of `pairs` whose second members increase.
std::vector<std::pair<size_t, size_t>> longest_increasing(
    const std::vector<std::pair<size_t, size_t>>& pairs) {
  std::vector<size_t> ends;
  std::vector<size_t> before(pairs.size());
  for (size_t i = 0; i < pairs.size(); ++i) {
    const auto end = std::ranges::lower_bound(ends, pairs[i].second, {},
                                              [&](size_t k) { return pairs[k].second; });
    before[i] = end == ends.begin() ? 0 : end[-1];
    if (end == ends.end()) {
      ends.push_back(i);
    } else {
      *end = i;
    }
  }
  std::vector<std::pair<size_t, size_t>> run(ends.size());
  size_t at = ends.empty() ? 0 : ends.back();
  for (size_t k = run.size(); k-- > 0; at = before[at]) run[k] = pairs[at];
  return run;
}

float discriminator_score(uint32_t a, uint32_t b) {
  return a != b ? kAlignment.other_discriminator : a != 0 ? kAlignment.same_discriminator : 0;
}

class Aligner {
 public:
  Aligner(const AlignmentProblem& problem, const LineMap& lines)
      : problem_(problem),
        lines_(lines),
        old_(in_source_order(problem.old_anchors, problem.of_probes, lines)),
        new_(in_source_order(problem.new_anchors, problem.of_probes, {})),
        band_width_(std::min(
            new_.size(), std::max(kAlignment.min_band_width, kAlignment.max_cells / old_.size()))) {
    std::erase_if(old_, [&](const Item& item) {
      return item.anchor != nullptr && problem.is_ignored(item.anchor->location);
    });
  }

  Alignment run() {
    Path path = unmoved_path();
    Mismatches mismatches = count_mismatches(path);
    if (!problem_.of_probes && only_hides_calls(path, mismatches)) mismatches = {};
    bool is_unmoved = true;
    const bool is_edited = has_edited_text();
    if (!problem_.has_same_checksum &&
        (is_edited || mismatches.strays + mismatches.other_calls + mismatches.others > 0)) {
      Path best = best_path();
      is_unmoved =
          !is_edited && score(best) <= score(path) + kAlignment.min_gain_per_anchor *
                                                         static_cast<float>(path.size() + 1);
      if (!is_unmoved) path = std::move(best);
    }
    std::vector<uint32_t> result(problem_.old_anchors.size(), kUnaligned);
    for (const auto& [i, j] : path) {
      if (old_[i].anchor != nullptr)
        result[old_[i].anchor - problem_.old_anchors.data()] =
            new_[j].anchor - problem_.new_anchors.data();
    }
    const bool is_unchanged =
        problem_.of_probes
            ? problem_.has_same_checksum &&
                  mismatches.other_calls <= old_.size() / kAlignment.probes_per_other_call
            : is_unmoved &&
                  (mismatches.strays + kAlignment.strays_per_other_call * mismatches.other_calls) *
                          kAlignment.anchors_per_stray <
                      old_.size();
    std::vector<std::optional<uint32_t>> offsets(result.size());
    for (const Item& item : old_) {
      if (item.anchor != nullptr && (is_unchanged || item.is_pinned()))
        offsets[item.anchor - problem_.old_anchors.data()] = item.line & symbols::kMaxOffset;
    }
    if (!is_unchanged) follow_moved_calls(offsets, result);
    return {std::move(result), is_unchanged, std::move(offsets),
            lines_.has_text() ? &lines_ : nullptr};
  }

  /// The number of old anchors whose expected line has no code, or has none of the calls that they
  /// made. With `only_pinned`, those whose text has changed are not counted.
  size_t count_contradictions(bool only_pinned) const {
    return llvm::count_if(old_, [&](const Item& item) {
      if (item.own_line <= 0 || (only_pinned && !item.is_pinned())) return false;
      const auto line = std::ranges::equal_range(new_, item.line, {}, &Item::line);
      return std::ranges::none_of(line, [&](const Item& other) {
        return other.anchor != nullptr &&
               (item.anchor->callees.empty() || call_score(*item.anchor, *other.anchor) > 0);
      });
    });
  }

  /// If lines without code were added or removed at the top of the function, this returns how far
  /// the rest has moved. That is assumed if both versions span the same number of lines, and the
  /// shift gives every old anchor a new one where some had none.
  int32_t shift_of_body() const {
    const auto is_in_body = [](const Item& item) { return item.line > 0; };
    const auto old_first = std::ranges::find_if(old_, is_in_body);
    const auto new_first = std::ranges::find_if(new_, is_in_body);
    if (old_first == old_.end() || new_first == new_.end() || old_first->line == old_.back().line)
      return 0;
    const int32_t shift = new_first->line - old_first->line;
    const auto has_counterpart = [&](const Item& item) {
      const size_t j = shifted(&item - old_.data(), shift);
      return j < new_.size() && new_[j].line == item.line + shift &&
             new_[j].discriminator == item.discriminator &&
             pair_score(&item - old_.data(), j) > kAlignment.aligned + kAlignment.other_shape;
    };
    return shift != 0 && new_.back().line - old_.back().line == shift &&
                   std::all_of(old_first, old_.end(), has_counterpart)
               ? shift
               : 0;
  }

 private:
  /// Aligned pairs of indexes into old_ and new_, in ascending order.
  using Path = std::vector<std::pair<size_t, size_t>>;

  struct Cell {
    float score = kImpossible;
    uint32_t before = kUnaligned;  // The index in cells_ of the previous pair.
  };

  /// Whether the line map shows that a line with code was edited, added or removed.
  bool has_edited_text() const {
    return lines_.has_text() &&
           (llvm::any_of(old_, [](const Item& a) { return a.own_line > 0 && !a.is_pinned(); }) ||
            llvm::any_of(new_, [&](const Item& b) {
              return b.line > 0 && !lines_.is_kept(b.line) &&
                     !problem_.is_ignored(b.anchor->location);
            }));
  }

  /// A line whose text is the same is aligned only with its counterpart. Optimized code lacks some
  /// discriminators, so there a missing one does not mean that they were renumbered.
  bool may_align(const Item& a, const Item& b) const {
    if (a.anchor == nullptr || b.anchor == nullptr) return a.anchor == b.anchor;
    // In a function of several lines, the first holds the prologue.
    const auto is_prologue = [&](const Item& item, const std::vector<Item>& items) {
      return item.anchor->location == Location{} && item.anchor->callees.empty() &&
             items.back().line > 0 && !problem_.of_probes;
    };
    if ((is_prologue(a, old_) && b.line != 0) ||
        (is_prologue(b, new_) && a.own_line > 0 && old_.back().line > 0))
      return false;
    // A line can gain a call without an edit, as a closing brace does that now runs a destructor.
    if (!a.is_pinned()) {
      return !lines_.is_kept(b.line) ||
             call_score(*a.anchor, *b.anchor) >= kAlignment.same_call * kTuning.affinity.wrapper;
    }
    return a.line == b.line && (!problem_.may_hide_calls || a.discriminator == b.discriminator ||
                                share_a_call(*a.anchor, *b.anchor));
  }

  bool share_a_call(const Anchor& old_anchor, const Anchor& new_anchor) const {
    return llvm::any_of(llvm::ArrayRef(old_anchor.callees).take_front(kAlignment.callees_compared),
                        [&](Name callee) {
                          return llvm::is_contained(new_anchor.callees, problem_.rename(callee));
                        });
  }

  float call_score(const Anchor& a, const Anchor& b) const {
    if (a.callees.empty())
      return b.callees.empty() && b.calls_indirectly == a.calls_indirectly ? 0
                                                                           : kAlignment.gained_call;
    if (b.callees.empty() && !b.calls_indirectly) return kAlignment.lost_call;
    float best = b.calls_indirectly ? kTuning.affinity.indirect_call : 0;
    for (const Name from : llvm::ArrayRef(a.callees).take_front(kAlignment.callees_compared)) {
      for (const Name to : llvm::ArrayRef(b.callees).take_front(kAlignment.callees_compared))
        best = std::max(best, problem_.affinity(from, to));
    }
    return best > 0 ? kAlignment.same_call * best : kAlignment.other_call;
  }

  /// Whether an old anchor ran at least half as often as the first of its function.
  bool is_hot(const Anchor& anchor) const {
    const std::optional<uint64_t> first = problem_.old_anchors.front().count;
    return first > 0 && anchor.count > *first / 2;
  }

  bool is_unlikely(const Anchor& anchor) const {
    if (anchor.block == symbols::kNoBlock) return false;
    const symbols::Block& block = problem_.blocks[anchor.block];
    return block.parent != symbols::kNoBlock && !block.loops && block.percent == 0;
  }

  float pair_score(size_t i, size_t j) const {
    const Anchor* a = old_[i].anchor;
    const Anchor* b = new_[j].anchor;
    if (!may_align(old_[i], new_[j])) return kImpossible;
    if (a == nullptr) return kAlignment.function_start;
    float score = kAlignment.aligned + call_score(*a, *b) +
                  discriminator_score(a->location.discriminator, b->location.discriminator);
    if (a->shape != 0 && b->shape != 0)
      score += a->shape == b->shape ? kAlignment.same_shape : kAlignment.other_shape;
    if (is_hot(*a) && is_unlikely(*b) && !old_[i].is_pinned())
      score += kAlignment.hot_in_unlikely_block;
    if (old_[i].line == new_[j].line) score += kAlignment.edited_line * old_[i].similarity;
    const auto distance = static_cast<uint32_t>(std::abs(new_[j].line - old_[i].line));
    return score + kAlignment.distance * static_cast<float>(std::bit_width(distance));
  }

  /// Scores how well the counts of old anchors a1 and a2 suit the blocks of new anchors b1 and b2.
  float count_score(const Anchor& a1, const Anchor& b1, const Anchor& a2, const Anchor& b2) const {
    if (!a1.count || !a2.count || b1.block == symbols::kNoBlock || b2.block == symbols::kNoBlock)
      return 0;
    const auto first = static_cast<float>(*a1.count);
    const auto second = static_cast<float>(*a2.count);
    if (first == 0 && second == 0) return 0;
    const float gap = std::abs(first - second) / std::max(first, second);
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

  /// Scores the step from the pair (pi, pj) to the pair (i, j).
  float step_score(size_t pi, size_t pj, size_t i, size_t j) const {
    const auto change = static_cast<uint32_t>(
        std::abs((new_[j].line - new_[pj].line) - (old_[i].line - old_[pi].line)));
    float score = change == 0 ? 0
                              : kAlignment.shift + kAlignment.shift_per_doubling *
                                                       static_cast<float>(std::bit_width(change));
    score += kAlignment.skipped_anchor *
             static_cast<float>(std::min(j - pj - 1, kAlignment.max_skips_charged));
    if (old_[pi].anchor == nullptr || old_[i].anchor == nullptr)
      return std::max<float>(score, kAlignment.far_jump);
    score += count_score(*old_[pi].anchor, *new_[pj].anchor, *old_[i].anchor, *new_[j].anchor);
    // Within one line, such as a macro expansion, discriminators also shift in runs. There the
    // difference from the previous discriminator is scored instead of its value.
    if (old_[i].own_line == old_[pi].own_line && new_[j].line == new_[pj].line) {
      score += discriminator_score(old_[i].discriminator - old_[pi].discriminator,
                                   new_[j].discriminator - new_[pj].discriminator) -
               discriminator_score(old_[i].discriminator, new_[j].discriminator);
    }
    return std::max<float>(score, kAlignment.far_jump);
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

  /// The index of the first new item at or after old item `i`, once that is moved by `shift` lines.
  size_t shifted(size_t i, int32_t shift) const {
    Item moved = old_[i];
    moved.line += shift;
    return std::ranges::lower_bound(new_, moved.key(), {}, &Item::key) - new_.begin();
  }

  /// The alignment that leaves every location where it is expected.
  Path unmoved_path() const {
    Path path;
    for (size_t i = 0; i < old_.size(); ++i) {
      const size_t j = shifted(i, 0);
      if (j < new_.size() && new_[j].key() == old_[i].key() && may_align(old_[i], new_[j]) &&
          (path.empty() || path.back().second < j))
        path.emplace_back(i, j);
    }
    return path;
  }

  /// How the old anchors disagree with the new ones if nothing is moved.
  struct Mismatches {
    size_t strays = 0;       // Locations that are gone, and calls that are gone from theirs.
    size_t other_calls = 0;  // Calls that were replaced by a call of another function.
    size_t others = 0;       // Locations that gained a call or whose opcodes changed.
    size_t gone = 0;         // The strays whose location is gone.
  };

  /// Whether the only mismatches are profiled calls that the new function does not list at their
  /// locations, and optimization explains them.
  bool only_hides_calls(const Path& unmoved, const Mismatches& mismatches) const {
    if (mismatches.strays == 0 || mismatches.gone + mismatches.other_calls > 0) return false;
    return problem_.may_hide_calls ? !has_moved_calls(unmoved)
                                   : are_tail_calls(unmoved, mismatches);
  }

  /// Whether a call that is missing from its old location appears at one where the profile lacks
  /// it.
  bool has_moved_calls(const Path& unmoved) const {
    llvm::DenseSet<Name> missing;
    std::vector<bool> is_found(new_.size());
    for (const auto& [i, j] : unmoved) {
      if (old_[i].anchor == nullptr) continue;
      is_found[j] = share_a_call(*old_[i].anchor, *new_[j].anchor);
      if (is_found[j]) continue;
      for (const Name callee : old_[i].anchor->callees) missing.insert(problem_.rename(callee));
    }
    for (const auto& [j, item] : llvm::enumerate(new_)) {
      if (item.anchor != nullptr && !is_found[j] &&
          llvm::any_of(item.anchor->callees, [&](Name callee) { return missing.contains(callee); }))
        return true;
    }
    return false;
  }

  /// Whether conditional tail calls explain all mismatches. Such a call is merged into the
  /// preceding branch, so the profile has it on the branch's line and has a count of 0 on its own.
  bool are_tail_calls(const Path& unmoved, const Mismatches& mismatches) const {
    llvm::DenseSet<Name> made_later;
    size_t explained = 0;
    size_t idle_calls = 0;
    for (const auto& [i, j] : llvm::reverse(unmoved)) {
      const Anchor* a = old_[i].anchor;
      const Anchor* b = new_[j].anchor;
      if (a == nullptr) continue;
      if (a->callees.empty() && !b->callees.empty() && a->count == 0) {
        ++idle_calls;
        made_later.insert(b->callees.begin(), b->callees.end());
      } else if (a->callees.size() == 1 && b->callees.empty() && !b->calls_indirectly) {
        explained += made_later.count(problem_.rename(a->callees.front()));
      }
    }
    return explained == mismatches.strays && idle_calls == mismatches.others;
  }

  Mismatches count_mismatches(const Path& unmoved) const {
    Mismatches mismatches;
    auto next = unmoved.begin();
    for (size_t i = 0; i < old_.size(); ++i) {
      const Anchor* a = old_[i].anchor;
      const Anchor* b =
          next != unmoved.end() && next->first == i ? new_[next++->second].anchor : nullptr;
      // The prologue has no location in the IR, so its absence is not a mismatch.
      if (a == nullptr || (old_[i].line <= 0 && a->callees.empty())) continue;
      if (b == nullptr) {
        ++mismatches.strays;
        ++mismatches.gone;
      } else if (!a->callees.empty() && !b->calls_indirectly && !share_a_call(*a, *b)) {
        ++(b->callees.empty() ? mismatches.strays : mismatches.other_calls);
      } else if ((a->callees.empty() && !b->callees.empty()) ||
                 (a->shape != 0 && b->shape != 0 && a->shape != b->shape)) {
        ++mismatches.others;
      }
    }
    return mismatches;
  }

  /// The pairs of items that hold the only call of some function on each side, reduced to the
  /// longest subsequence that preserves order.
  Path unique_calls() const {
    std::map<Name, std::array<std::vector<size_t>, 2>> indexes;
    for (const int side : {0, 1}) {
      for (const auto& [index, item] : llvm::enumerate(side == 0 ? old_ : new_)) {
        if (item.anchor == nullptr) continue;
        for (const Name callee : item.anchor->callees)
          indexes[side == 0 ? problem_.rename(callee) : callee][side].push_back(index);
      }
    }
    Path pairs;
    for (const auto& [callee, sides] : indexes) {
      if (sides[0].size() == 1 && sides[1].size() == 1)
        pairs.emplace_back(sides[0][0], sides[1][0]);
    }
    std::ranges::sort(pairs);
    return longest_increasing(pairs);
  }

  /// Centres the band of each old item on where the preceding unique call would shift it.
  void lay_out_band() {
    band_starts_.assign(old_.size(), 0);
    if (band_width_ == new_.size()) return;
    const Path calls = unique_calls();
    auto call = calls.begin();
    int32_t shift = 0;
    for (size_t i = 0; i < old_.size(); ++i) {
      for (; call != calls.end() && call->first <= i; ++call)
        shift = new_[call->second].line - old_[call->first].line;
      const size_t middle = shifted(i, shift);
      band_starts_[i] =
          std::min(middle - std::min(middle, band_width_ / 2), new_.size() - band_width_);
      if (i > 0) band_starts_[i] = std::max(band_starts_[i], band_starts_[i - 1]);
    }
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
        consider(shifted(pi, new_[j].line - old_[i].line));
      }
    }
    return best;
  }

  Path best_path() {
    lay_out_band();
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

  /// Aligns calls that were reordered. Each old call that is not aligned with a call of its callee
  /// takes the first such new call that is still free, unless the line of either is known.
  void follow_moved_calls(const std::vector<std::optional<uint32_t>>& offsets,
                          std::vector<uint32_t>& result) const {
    const Anchors& from = problem_.old_anchors;
    const Anchors& to = problem_.new_anchors;
    std::vector<uint32_t> owners(to.size(), kUnaligned);
    std::vector<bool> is_found(to.size());
    for (uint32_t i = 0; i < from.size(); ++i) {
      if (result[i] == kUnaligned) continue;
      owners[result[i]] = i;
      is_found[result[i]] = offsets[i] || share_a_call(from[i], to[result[i]]) ||
                            (!from[i].callees.empty() && to[result[i]].calls_indirectly);
    }
    std::map<Name, std::vector<uint32_t>> vacant;
    for (auto j = static_cast<uint32_t>(to.size()); j-- > 0;) {
      for (const Name callee : is_found[j] ? llvm::ArrayRef<Name>() : to[j].callees)
        vacant[callee].push_back(j);
    }
    for (uint32_t i = 0; i < from.size(); ++i) {
      for (const Name callee : from[i].callees) {
        if (offsets[i] || problem_.is_ignored(from[i].location) ||
            (result[i] != kUnaligned && is_found[result[i]]))
          break;
        std::vector<uint32_t>& sites = vacant[problem_.rename(callee)];
        while (!sites.empty() && is_found[sites.back()]) sites.pop_back();
        if (sites.empty()) continue;
        const uint32_t j = sites.back();
        if (owners[j] != kUnaligned) result[owners[j]] = kUnaligned;
        if (result[i] != kUnaligned) owners[result[i]] = kUnaligned;
        result[i] = j;
        owners[j] = i;
        is_found[j] = true;
      }
    }
  }

  const AlignmentProblem& problem_;
  const LineMap& lines_;
  std::vector<Item> old_;
  std::vector<Item> new_;
  size_t band_width_;                // How many new items each old item is compared with.
  std::vector<size_t> band_starts_;  // The first of those, for each old item.
  std::vector<Cell> cells_;
};

}  // namespace

Alignment align(const AlignmentProblem& problem) {
  const LineMap no_lines;
  Aligner plain(problem, no_lines);
  if (problem.of_probes) return plain.run();
  if (problem.lines != nullptr) {
    Aligner guided(problem, *problem.lines);
    if (guided.count_contradictions(true) <= plain.count_contradictions(false)) return guided.run();
  }
  if (plain.count_contradictions(false) == 0) return plain.run();
  if (const int32_t shift = plain.shift_of_body(); shift != 0) {
    Alignment alignment = Aligner(problem, LineMap::shifted(shift)).run();
    if (alignment.is_unchanged) return alignment;
  }
  return plain.run();
}

}  // namespace profpipe::match

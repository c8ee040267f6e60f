#include "match/align/doubt.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include <algorithm>
#include <map>

#include "match/align/body_alignment.h"
#include "match/program/block_counts.h"
#include "match/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kAlignment = kTuning.alignment;

bool are_about_equal(std::optional<uint64_t> a, std::optional<uint64_t> b) {
  return a > 0 && b > 0 && relative_gap(*a, *b) < kAlignment.count_tolerance;
}

/// Each test sets the flags of the old anchors that it doubts.
class Doubts {
 public:
  Doubts(const Anchors& old_anchors, const Anchors& new_anchors, const Alignment& alignment)
      : old_(old_anchors), new_(new_anchors), alignment_(alignment), is_doubted_(old_.size()) {
    for (const auto& [index, target] : llvm::enumerate(alignment.targets))
      if (target != kUnaligned) aligned_.push_back(index);
  }

  /// A line that ran as often as the function or as a recognized neighbour says nothing about any
  /// branch. In a conditional block it would claim that a branch is always taken, although it is
  /// more likely a deleted line that was aligned with inserted code.
  void add_unconditional(llvm::ArrayRef<symbols::Block> blocks) {
    const auto is_conditional = [&](uint32_t index) {
      return index != symbols::kNoBlock && blocks[index].parent != symbols::kNoBlock &&
             !blocks[index].loops && blocks[index].percent < kTuning.control_flow.sure_percent;
    };
    std::vector<bool> is_sure = alignment_.is_recognized;
    flag_same_spacing(is_sure);
    is_sure = with_runs(std::move(is_sure));
    flag_long_runs(is_sure);
    for (const size_t i : aligned_)
      is_sure[i] = is_sure[i] || alignment_.offsets[i] || !old_[i].callees.empty();
    const auto scan = [&](const auto& indexes) {
      std::optional<size_t> neighbour;
      for (const size_t i : indexes) {
        if (is_sure[i] && old_[i].count) neighbour = i;
        if (is_sure[i] || old_[i].location.offset == 0 || !is_conditional(block_of(i))) continue;
        if (are_about_equal(old_[i].count, old_.front().count) ||
            (neighbour && block_of(i) != block_of(*neighbour) &&
             are_about_equal(old_[i].count, old_[*neighbour].count)))
          is_doubted_[i] = true;
      }
    };
    scan(aligned_);
    scan(llvm::reverse(aligned_));
  }

  /// The loader takes the hottest line for the whole block, so a line that is far hotter than most
  /// others of its new block would mislead it.
  void add_outliers() {
    std::map<uint32_t, std::vector<size_t>> by_block;
    for (const size_t i : aligned_) {
      if (block_of(i) != symbols::kNoBlock && old_[i].count > 0) by_block[block_of(i)].push_back(i);
    }
    const auto count_of = [&](size_t i) { return *old_[i].count; };
    for (auto& [block, indexes] : by_block) {
      std::ranges::sort(indexes, {}, count_of);
      const uint64_t median = count_of(indexes[indexes.size() / 2]);
      for (const size_t i : indexes) {
        if (old_[i].callees.empty() && count_of(i) / kAlignment.outlier_ratio > median)
          is_doubted_[i] = true;
      }
    }
  }

  /// The hottest line of an interpreter is its dispatch, which must not become one of its cases. If
  /// a case really runs that often, the counts around it say so too.
  void add_dispatch(const std::vector<bool>& is_case) {
    const std::optional<uint64_t> hottest =
        std::ranges::max_element(old_, {}, &Anchor::count)->count;
    for (const size_t i : aligned_) {
      if (block_of(i) != symbols::kNoBlock && is_case[block_of(i)] && !alignment_.offsets[i] &&
          old_[i].callees.empty() && are_about_equal(old_[i].count, hottest))
        is_doubted_[i] = true;
    }
  }

  /// Doubts a line unless the diff, a call or its spacing has placed it, a line nearby, or both
  /// ends of its run.
  void add_unplaced(const MatchState& state) {
    std::vector<bool> is_placed(old_.size());
    std::vector<uint32_t> placed_lines = {0};
    for (const auto& [i, anchor, target] : llvm::enumerate(old_, alignment_.targets)) {
      is_placed[i] = alignment_.offsets[i] ||
                     (alignment_.lines != nullptr && alignment_.is_recognized[i]) ||
                     (target != kUnaligned && keeps_a_call(state, anchor, new_[target]));
      if (is_placed[i]) placed_lines.push_back(anchor.location.offset);
    }
    flag_same_spacing(is_placed);
    is_placed = with_runs(std::move(is_placed));
    const uint32_t reach = kAlignment.max_lines_from_call;
    for (const auto& [i, anchor] : llvm::enumerate(old_)) {
      const uint32_t line = anchor.location.offset;
      const auto nearest = std::ranges::lower_bound(placed_lines, line - std::min(line, reach));
      if (!is_placed[i] && (nearest == placed_lines.end() || *nearest > line + reach))
        is_doubted_[i] = true;
    }
  }

  std::vector<bool> take() { return std::move(is_doubted_); }

 private:
  uint32_t block_of(size_t i) const { return new_[alignment_.targets[i]].block; }

  uint32_t shift_of(size_t i) const {
    return new_[alignment_.targets[i]].location.offset - old_[i].location.offset;
  }

  /// Whether an old anchor and the one before it have become neighbours at the same distance.
  bool keeps_spacing(size_t i) const {
    const uint32_t before = alignment_.targets[i - 1];
    const uint32_t target = alignment_.targets[i];
    return before != kUnaligned && target == before + 1 &&
           new_[target].location.offset - new_[before].location.offset ==
               old_[i].location.offset - old_[i - 1].location.offset &&
           new_[target].location.discriminator == old_[i].location.discriminator;
  }

  /// Flags the runs of anchors that have kept an irregular spacing. Consecutive lines match by
  /// chance, but gaps and discriminators seldom do.
  void flag_same_spacing(std::vector<bool>& flags) const {
    size_t start = 0;
    size_t irregular = 0;
    for (size_t i = 1; i < old_.size(); ++i) {
      if (!keeps_spacing(i)) {
        start = i;
        irregular = 0;
        continue;
      }
      if (old_[i].location.offset != old_[i - 1].location.offset + 1) ++irregular;
      if (irregular < kAlignment.min_irregular_steps) continue;
      for (; start <= i; ++start) flags[start] = true;
    }
  }

  /// Flags the long runs of anchors that moved by the same distance. The anchors of a single line
  /// always do, so they are no such run.
  void flag_long_runs(std::vector<bool>& flags) const {
    for (llvm::ArrayRef<size_t> rest = aligned_; !rest.empty();) {
      const llvm::ArrayRef<size_t> run =
          rest.take_while([&](size_t i) { return shift_of(i) == shift_of(rest.front()); });
      rest = rest.drop_front(run.size());
      if (run.size() < kAlignment.min_sure_run ||
          old_[run.front()].location.offset == old_[run.back()].location.offset)
        continue;
      for (const size_t i : run) flags[i] = true;
    }
  }

  /// Also flags the anchors between two flagged ones, if they all moved by the same distance. The
  /// start of the function counts as a flagged anchor that did not move.
  std::vector<bool> with_runs(std::vector<bool> flags) const {
    size_t start = 0;
    uint32_t start_shift = 0;
    bool is_run = true;
    for (const size_t i : aligned_) {
      is_run &= shift_of(i) == start_shift;
      if (!flags[i]) continue;
      if (is_run) {
        for (const size_t k : llvm::seq(start, i)) flags[k] = true;
      }
      start = i;
      start_shift = shift_of(i);
      is_run = true;
    }
    return flags;
  }

  const Anchors& old_;
  const Anchors& new_;
  const Alignment& alignment_;
  std::vector<size_t> aligned_;  // The indexes of the old anchors that have a target.
  std::vector<bool> is_doubted_;
};

}  // namespace

std::vector<bool> anchors_in_doubt(const MatchState& state, const ProfiledBody& body,
                                   const Build::Function& function, const Anchors& anchors,
                                   const Alignment& alignment) {
  if (alignment.is_unchanged) return std::vector<bool>(body.anchors.size());
  Doubts doubts(body.anchors, anchors, alignment);
  if (!state.has_probes) doubts.add_unconditional(function.locations.blocks);
  if (body.anchors.size() >= kAlignment.min_anchors_for_doubt) {
    // Optimized symbols have neither control flow nor opcodes, so they place fewer lines.
    if (function.is_optimized) {
      doubts.add_unplaced(state);
    } else {
      doubts.add_outliers();
      doubts.add_dispatch(cases_of_switches(function.locations));
    }
  }
  return doubts.take();
}

}  // namespace profpipe::match

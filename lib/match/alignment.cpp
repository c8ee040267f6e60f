#include "match/alignment.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <span>

namespace profpipe::match {
namespace {

// Scores, against 1 for an old location that finds a new one. The result is not sensitive to
// any one of them; scripts/bench measures it on many library upgrades.
constexpr float kSameCall = 5;
constexpr float kOtherCall = -1.2F;
constexpr float kLostCall = -1.5F;
constexpr float kGainedCall = -0.7F;
constexpr float kSameDiscriminator = 0.5F;
constexpr float kOtherDiscriminator = -0.5F;
constexpr float kSameShape = 1.5F;
constexpr float kAtStart = 2;
constexpr float kDistancePerDoubling = -0.01F;  // Only breaks ties, as between two equal calls.

// Scores of the step from one pair to the next.
constexpr float kShift = -0.9F;
constexpr float kShiftPerDoubling = -0.2F;
constexpr float kSkippedNew = -0.1F;
constexpr float kFarJump = -2.5F;
constexpr float kCountsAgree = 0.5F;
constexpr float kCountsDisagree = -0.8F;
constexpr float kEqualByChance = -0.2F;
constexpr float kBestStep = kCountsAgree + kSameDiscriminator - kOtherDiscriminator;

/// By how much, for each location that is still there, moving must beat leaving all in place.
constexpr float kWorthMoving = 0.1F;

/// An intact function may have one stray location in so many.
constexpr size_t kSpotsPerStray = 5;

constexpr size_t kOldLookback = 3;
constexpr size_t kNewLookback = 5;
constexpr size_t kCalleesCompared = 4;
constexpr size_t kCellBudget = 200'000;
constexpr size_t kNarrowestBand = 16;
constexpr float kImpossible = -1e30F;

/// A spot in source order. One without a spot stands for the function's first line.
struct Item {
  int32_t line;
  uint32_t discriminator;
  const Spot* spot;

  auto key() const { return std::tuple(line, spot != nullptr, discriminator); }
};

std::vector<Item> in_source_order(const Spots& spots, bool of_probes) {
  std::vector<Item> items = {{0, 0, nullptr}};
  for (const Spot& spot : spots) {
    items.push_back(
        {signed_offset(spot.location.offset, of_probes), spot.location.discriminator, &spot});
  }
  std::ranges::sort(items, {}, &Item::key);
  return items;
}

/// The longest run of `pairs` whose second members rise.
std::vector<std::pair<size_t, size_t>> longest_rising(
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
  return a != b ? kOtherDiscriminator : a != 0 ? kSameDiscriminator : 0;
}

class Aligner {
 public:
  explicit Aligner(const AlignmentProblem& problem)
      : problem_(problem),
        old_(in_source_order(problem.old_spots, problem.of_probes)),
        new_(in_source_order(problem.new_spots, problem.of_probes)),
        width_(std::min(new_.size(), std::max(kNarrowestBand, kCellBudget / old_.size()))) {
    std::erase_if(old_, [&](const Item& item) {
      return item.spot != nullptr && problem.is_ignored(item.spot->location);
    });
  }

  Alignment run() {
    Path path = unmoved_path();
    Misfits misfits = count_misfits(path);
    if (!problem_.of_probes && only_hides_calls(path, misfits)) misfits = {};
    bool is_unmoved = true;
    if (!problem_.has_same_checksum && misfits.strays + misfits.other_calls + misfits.others > 0) {
      Path best = best_path();
      is_unmoved = score(best) <= score(path) + kWorthMoving * static_cast<float>(path.size() + 1);
      if (!is_unmoved) path = std::move(best);
    }
    std::vector<uint32_t> result(problem_.old_spots.size(), kUnaligned);
    for (const auto& [i, j] : path) {
      if (old_[i].spot != nullptr)
        result[old_[i].spot - problem_.old_spots.data()] = new_[j].spot - problem_.new_spots.data();
    }
    const bool is_intact =
        problem_.of_probes
            ? problem_.has_same_checksum && misfits.other_calls <= old_.size() / kSpotsPerStray / 2
            : is_unmoved &&
                  (misfits.strays + 3 * misfits.other_calls) * kSpotsPerStray < old_.size();
    if (!is_intact) follow_moved_calls(result);
    return {std::move(result), is_intact};
  }

 private:
  using Path = std::vector<std::pair<size_t, size_t>>;

  struct Cell {
    float score = kImpossible;
    uint32_t before = kUnaligned;  // A place in cells_.
  };

  bool share_a_call(const Spot& old_spot, const Spot& new_spot) const {
    return llvm::any_of(
        llvm::ArrayRef(old_spot.callees).take_front(kCalleesCompared),
        [&](Name callee) { return llvm::is_contained(new_spot.callees, problem_.rename(callee)); });
  }

  float call_score(const Spot& a, const Spot& b) const {
    if (a.callees.empty())
      return b.callees.empty() && b.calls_indirectly == a.calls_indirectly ? 0 : kGainedCall;
    if (b.callees.empty() && !b.calls_indirectly) return kLostCall;
    float best = b.calls_indirectly ? 0.4F : 0;
    for (const Name from : llvm::ArrayRef(a.callees).take_front(kCalleesCompared)) {
      for (const Name to : llvm::ArrayRef(b.callees).take_front(kCalleesCompared))
        best = std::max(best, problem_.affinity(from, to));
    }
    return best > 0 ? kSameCall * best : kOtherCall;
  }

  float pair_score(size_t i, size_t j) const {
    const Spot* a = old_[i].spot;
    const Spot* b = new_[j].spot;
    if (a == nullptr || b == nullptr) return a == b ? kAtStart : kImpossible;
    float score = 1 + call_score(*a, *b) +
                  discriminator_score(a->location.discriminator, b->location.discriminator);
    if (a->shape != 0 && b->shape != 0)
      score += a->shape == b->shape ? kSameShape : -kSameShape / 3;
    const auto distance = static_cast<uint32_t>(std::abs(new_[j].line - old_[i].line));
    return score + kDistancePerDoubling * static_cast<float>(std::bit_width(distance));
  }

  float count_score(const Spot& a1, const Spot& b1, const Spot& a2, const Spot& b2) const {
    if (!a1.count || !a2.count || b1.block == symbols::kNoBlock || b2.block == symbols::kNoBlock)
      return 0;
    const auto first = static_cast<float>(*a1.count);
    const auto second = static_cast<float>(*a2.count);
    if (first == 0 && second == 0) return 0;
    const float gap = std::abs(first - second) / std::max(first, second);
    if (b1.block == b2.block)
      return gap < 0.02F ? kCountsAgree : kCountsDisagree * std::min(1.0F, 2 * gap);
    if (gap == 0) return kEqualByChance;
    const symbols::Block& hotter = problem_.blocks[first > second ? b1.block : b2.block];
    const bool outruns_parent =
        !hotter.loops && hotter.parent == (first > second ? b2.block : b1.block);
    return outruns_parent ? kCountsDisagree * std::min(1.0F, 2 * gap) : 0;
  }

  /// For (i, j) as the next pair after (pi, pj).
  float step_score(size_t pi, size_t pj, size_t i, size_t j) const {
    const auto change = static_cast<uint32_t>(
        std::abs((new_[j].line - new_[pj].line) - (old_[i].line - old_[pi].line)));
    float score =
        change == 0 ? 0 : kShift + kShiftPerDoubling * static_cast<float>(std::bit_width(change));
    score += kSkippedNew * static_cast<float>(std::min<size_t>(j - pj - 1, 4));
    if (old_[pi].spot == nullptr || old_[i].spot == nullptr)
      return std::max<float>(score, kFarJump);
    score += count_score(*old_[pi].spot, *new_[pj].spot, *old_[i].spot, *new_[j].spot);
    // Within a line, such as a macro's, discriminators shift in runs too. So there the step from
    // the last one is judged, in place of the value.
    if (old_[i].line == old_[pi].line && new_[j].line == new_[pj].line) {
      score += discriminator_score(old_[i].discriminator - old_[pi].discriminator,
                                   new_[j].discriminator - new_[pj].discriminator) -
               discriminator_score(old_[i].discriminator, new_[j].discriminator);
    }
    return std::max<float>(score, kFarJump);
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

  /// The first new item at or after old item `i` moved by `shift` lines.
  size_t shifted(size_t i, int32_t shift) const {
    Item moved = old_[i];
    moved.line += shift;
    return std::ranges::lower_bound(new_, moved.key(), {}, &Item::key) - new_.begin();
  }

  Path unmoved_path() const {
    Path path;
    for (size_t i = 0; i < old_.size(); ++i) {
      if (const size_t j = shifted(i, 0); j < new_.size() && new_[j].key() == old_[i].key())
        path.emplace_back(i, j);
    }
    return path;
  }

  struct Misfits {
    size_t strays = 0;       // Locations that are gone, and calls with nothing in their place.
    size_t other_calls = 0;  // Calls with another in their place.
    size_t others = 0;
    size_t gone = 0;  // Of the strays, the locations.
  };

  /// Whether nothing speaks of a change but calls that the profile has where the outline has none.
  bool only_hides_calls(const Path& unmoved, const Misfits& misfits) const {
    if (misfits.strays == 0 || misfits.gone + misfits.other_calls > 0) return false;
    return problem_.may_hide_calls ? !has_moved_calls(unmoved) : are_tail_calls(unmoved, misfits);
  }

  /// Whether a call that is missing from its place is made at one where the profile lacks it.
  bool has_moved_calls(const Path& unmoved) const {
    llvm::DenseSet<Name> missing;
    std::vector<bool> is_found(new_.size());
    for (const auto& [i, j] : unmoved) {
      if (old_[i].spot == nullptr) continue;
      is_found[j] = share_a_call(*old_[i].spot, *new_[j].spot);
      if (is_found[j]) continue;
      for (const Name callee : old_[i].spot->callees) missing.insert(problem_.rename(callee));
    }
    for (const auto& [j, item] : llvm::enumerate(new_)) {
      if (item.spot != nullptr && !is_found[j] &&
          llvm::any_of(item.spot->callees, [&](Name callee) { return missing.contains(callee); }))
        return true;
    }
    return false;
  }

  /// A tail call is merged into the branch before it, and its own line then never runs.
  bool are_tail_calls(const Path& unmoved, const Misfits& misfits) const {
    llvm::DenseSet<Name> made_later;
    size_t explained = 0;
    size_t idle_calls = 0;
    for (const auto& [i, j] : llvm::reverse(unmoved)) {
      const Spot* a = old_[i].spot;
      const Spot* b = new_[j].spot;
      if (a == nullptr) continue;
      if (a->callees.empty() && !b->callees.empty() && a->count == 0) {
        ++idle_calls;
        made_later.insert(b->callees.begin(), b->callees.end());
      } else if (a->callees.size() == 1 && b->callees.empty() && !b->calls_indirectly) {
        explained += made_later.count(problem_.rename(a->callees.front()));
      }
    }
    return explained == misfits.strays && idle_calls == misfits.others;
  }

  Misfits count_misfits(const Path& unmoved) const {
    Misfits misfits;
    auto next = unmoved.begin();
    for (size_t i = 0; i < old_.size(); ++i) {
      const Spot* a = old_[i].spot;
      const Spot* b =
          next != unmoved.end() && next->first == i ? new_[next++->second].spot : nullptr;
      // The code before the first statement is not in the IR, so it need not be found.
      if (a == nullptr || (old_[i].line <= 0 && a->callees.empty())) continue;
      if (b == nullptr) {
        ++misfits.strays;
        ++misfits.gone;
      } else if (!a->callees.empty() && !b->calls_indirectly && !share_a_call(*a, *b)) {
        ++(b->callees.empty() ? misfits.strays : misfits.other_calls);
      } else if ((a->callees.empty() && !b->callees.empty()) ||
                 (a->shape != 0 && b->shape != 0 && a->shape != b->shape)) {
        ++misfits.others;
      }
    }
    return misfits;
  }

  /// Pairs of items that hold the only call of some function on each side, in order.
  Path unique_calls() const {
    std::map<Name, std::array<std::vector<size_t>, 2>> places;
    for (const int side : {0, 1}) {
      for (const auto& [place, item] : llvm::enumerate(side == 0 ? old_ : new_)) {
        if (item.spot == nullptr) continue;
        for (const Name callee : item.spot->callees)
          places[side == 0 ? problem_.rename(callee) : callee][side].push_back(place);
      }
    }
    Path pairs;
    for (const auto& [callee, sides] : places) {
      if (sides[0].size() == 1 && sides[1].size() == 1)
        pairs.emplace_back(sides[0][0], sides[1][0]);
    }
    std::ranges::sort(pairs);
    return longest_rising(pairs);
  }

  void lay_out_band() {
    firsts_.assign(old_.size(), 0);
    if (width_ == new_.size()) return;
    const Path anchors = unique_calls();
    auto anchor = anchors.begin();
    int32_t shift = 0;
    for (size_t i = 0; i < old_.size(); ++i) {
      for (; anchor != anchors.end() && anchor->first <= i; ++anchor)
        shift = new_[anchor->second].line - old_[anchor->first].line;
      const size_t middle = shifted(i, shift);
      firsts_[i] = std::min(middle - std::min(middle, width_ / 2), new_.size() - width_);
      if (i > 0) firsts_[i] = std::max(firsts_[i], firsts_[i - 1]);
    }
  }

  Cell best_step_to(size_t i, size_t j, Cell far) const {
    Cell best = far.score + kFarJump > 0 ? Cell{far.score + kFarJump, far.before} : Cell{0};
    for (size_t pi = i - std::min(i, kOldLookback); pi < i; ++pi) {
      const auto consider = [&](size_t pj) {
        if (pj >= j || pj < firsts_[pi] || pj >= firsts_[pi] + width_) return;
        const size_t place = pi * width_ + pj - firsts_[pi];
        if (cells_[place].score + kBestStep <= best.score) return;
        const float score = cells_[place].score + step_score(pi, pj, i, j);
        if (score > best.score) best = {score, static_cast<uint32_t>(place)};
      };
      for (size_t pj = j - std::min(j, kNewLookback); pj < j; ++pj) consider(pj);
      if (j > kNewLookback &&
          new_[j].line - new_[j - kNewLookback].line <= old_[i].line - old_[pi].line) {
        consider(shifted(pi, new_[j].line - old_[i].line));
      }
    }
    return best;
  }

  Path best_path() {
    lay_out_band();
    cells_.assign(old_.size() * width_, {});
    // The best cell so far in each column, and in all the columns left of the band. Here `before`
    // is the cell itself.
    std::vector<Cell> column_best(new_.size());
    Cell behind;
    Cell overall;
    const auto keep_better = [](Cell& kept, Cell other) {
      kept = other.score > kept.score ? other : kept;
    };
    for (size_t i = 0; i < old_.size(); ++i) {
      for (size_t j = i > 0 ? firsts_[i - 1] : 0; j < firsts_[i]; ++j)
        keep_better(behind, column_best[j]);
      Cell far = behind;
      for (size_t j = firsts_[i]; j < firsts_[i] + width_; ++j) {
        const auto place = static_cast<uint32_t>(i * width_ + j - firsts_[i]);
        if (const float own = pair_score(i, j); own > kImpossible) {
          cells_[place] = best_step_to(i, j, far);
          cells_[place].score += own;
        }
        keep_better(far, column_best[j]);
        keep_better(column_best[j], {cells_[place].score, place});
        keep_better(overall, column_best[j]);
      }
    }
    Path path;
    for (uint32_t place = overall.before; place != kUnaligned; place = cells_[place].before) {
      path.emplace_back(place / width_, firsts_[place / width_] + place % width_);
    }
    std::ranges::reverse(path);
    return path;
  }

  /// Gives each call that has not found its callee the next new call of it that nobody has found.
  void follow_moved_calls(std::vector<uint32_t>& result) const {
    const Spots& from = problem_.old_spots;
    const Spots& to = problem_.new_spots;
    std::vector<uint32_t> owners(to.size(), kUnaligned);
    std::vector<bool> is_found(to.size());
    for (uint32_t i = 0; i < from.size(); ++i) {
      if (result[i] == kUnaligned) continue;
      owners[result[i]] = i;
      is_found[result[i]] = share_a_call(from[i], to[result[i]]) ||
                            (!from[i].callees.empty() && to[result[i]].calls_indirectly);
    }
    std::map<Name, std::vector<uint32_t>> vacant;
    for (auto j = static_cast<uint32_t>(to.size()); j-- > 0;) {
      for (const Name callee : is_found[j] ? llvm::ArrayRef<Name>() : to[j].callees)
        vacant[callee].push_back(j);
    }
    for (uint32_t i = 0; i < from.size(); ++i) {
      for (const Name callee : from[i].callees) {
        if (problem_.is_ignored(from[i].location) ||
            (result[i] != kUnaligned && is_found[result[i]]))
          break;
        std::vector<uint32_t>& places = vacant[problem_.rename(callee)];
        while (!places.empty() && is_found[places.back()]) places.pop_back();
        if (places.empty()) continue;
        const uint32_t j = places.back();
        if (owners[j] != kUnaligned) result[owners[j]] = kUnaligned;
        if (result[i] != kUnaligned) owners[result[i]] = kUnaligned;
        result[i] = j;
        owners[j] = i;
        is_found[j] = true;
      }
    }
  }

  const AlignmentProblem& problem_;
  std::vector<Item> old_;
  std::vector<Item> new_;
  size_t width_;                // Of the band: how many new items each old one is tried against.
  std::vector<size_t> firsts_;  // The first of those, by old item.
  std::vector<Cell> cells_;
};

}  // namespace

Alignment align(const AlignmentProblem& problem) { return Aligner(problem).run(); }

}  // namespace profpipe::match

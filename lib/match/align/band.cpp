#include "match/align/band.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <array>
#include <map>

#include "match/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kBand = kTuning.band;

/// The longest subsequence of `pairs` whose second members increase.
Path longest_increasing(const Path& pairs) {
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
  Path run(ends.size());
  size_t at = ends.empty() ? 0 : ends.back();
  for (size_t k = run.size(); k-- > 0; at = before[at]) run[k] = pairs[at];
  return run;
}

/// The pairs of items that hold the only call of some function on each side, reduced to the
/// longest subsequence that preserves order.
Path unique_calls(const Sides& sides) {
  std::map<Name, std::array<std::vector<size_t>, 2>> indexes;
  for (const int side : {0, 1}) {
    for (const auto& [index, item] :
         llvm::enumerate(side == 0 ? sides.old_items : sides.new_items)) {
      if (item.anchor == nullptr) continue;
      for (const Name callee : item.anchor->callees)
        indexes[side == 0 ? sides.problem.rename(callee) : callee][side].push_back(index);
    }
  }
  Path pairs;
  for (const auto& [callee, found] : indexes) {
    if (found[0].size() == 1 && found[1].size() == 1) pairs.emplace_back(found[0][0], found[1][0]);
  }
  std::ranges::sort(pairs);
  return longest_increasing(pairs);
}

/// The lines and discriminators of the new items.
using Places = llvm::DenseSet<std::pair<int32_t, uint32_t>>;

/// Whether nearly every item of a window has a new item at its place after a shift.
bool fits(llvm::ArrayRef<Item> window, int32_t shift, const Places& places) {
  size_t misses = 0;
  return llvm::all_of(window, [&](const Item& item) {
    return places.contains({item.line + shift, item.discriminator}) || ++misses <= kBand.max_misses;
  });
}

/// The shift nearest to `expected` at which a window fits, or `expected` if there is none.
int32_t nearest_fit(llvm::ArrayRef<Item> window, int32_t expected, const Places& places) {
  for (int32_t distance = 0; distance <= kBand.max_jump; ++distance) {
    for (const int32_t shift : {expected + distance, expected - distance})
      if (fits(window, shift, places)) return shift;
  }
  return expected;
}

}  // namespace

// An item is expected to have moved as far as the preceding unique call. Long stretches without
// such calls are also found by the spacing of their lines.
std::vector<size_t> band_starts(const Sides& sides, size_t width) {
  const llvm::ArrayRef<Item> old_items = sides.old_items;
  const llvm::ArrayRef<Item> new_items = sides.new_items;
  std::vector<size_t> starts(old_items.size());
  if (width == new_items.size()) return starts;
  Places places;
  for (const Item& item : new_items) places.insert({item.line, item.discriminator});
  const Path calls = unique_calls(sides);
  auto call = calls.begin();
  int32_t shift = 0;
  for (size_t i = 0; i < old_items.size(); ++i) {
    for (; call != calls.end() && call->first <= i; ++call)
      shift = new_items[call->second].line - old_items[call->first].line;
    if (i % kBand.stride == 0 && i + kBand.window <= old_items.size())
      shift = nearest_fit(old_items.slice(i, kBand.window), shift, places);
    const size_t middle = sides.shifted(i, shift);
    starts[i] = std::min(middle - std::min(middle, width / 2), new_items.size() - width);
    if (i > 0) starts[i] = std::max(starts[i], starts[i - 1]);
  }
  return starts;
}

}  // namespace profpipe::match

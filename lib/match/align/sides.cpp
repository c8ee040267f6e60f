#include "match/align/sides.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <iterator>

#include "match/program/block_counts.h"
#include "match/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kAlignment = kTuning.alignment;

std::vector<Item> in_source_order(const Anchors& anchors, bool of_probes, const LineMap& lines) {
  std::vector<Item> items = {{0, 0, nullptr}};
  for (const Anchor& anchor : anchors) {
    const int32_t line = signed_offset(anchor.location.offset, of_probes);
    items.push_back({lines[line].to, anchor.location.discriminator, &anchor, line,
                     lines[line].similarity, lines[line].more});
  }
  std::ranges::sort(items, {}, [](const Item& item) {
    return std::tuple(item.line, item.anchor != nullptr, item.own_line, item.discriminator);
  });
  return items;
}

}  // namespace

Sides::Sides(const AlignmentProblem& given, const LineMap& line_map)
    : problem(given),
      lines(line_map),
      old_items(in_source_order(given.old_anchors, given.of_probes, line_map)),
      new_items(in_source_order(given.new_anchors, given.of_probes, {})),
      is_in_loop(blocks_in_loops(given.blocks)),
      is_unlikely(unlikely_blocks(given.blocks)) {
  std::erase_if(old_items, [&](const Item& item) {
    return item.anchor != nullptr && problem.is_ignored(item.anchor->location);
  });
  for (size_t i = 1; i < old_items.size(); ++i)
    old_items[i - 1].ends_line = old_items[i - 1].own_line != old_items[i].own_line;
}

bool Sides::may_align(const Item& a, const Item& b) const {
  if (a.anchor == nullptr || b.anchor == nullptr) return a.anchor == b.anchor;
  // In a function of several lines, the first holds the prologue.
  const auto is_prologue = [&](const Item& item, const std::vector<Item>& items) {
    return item.anchor->location == Location{} && item.anchor->callees.empty() &&
           items.back().line > 0 && !problem.of_probes;
  };
  if ((is_prologue(a, old_items) && b.line != 0) ||
      (is_prologue(b, new_items) && a.own_line > 0 && old_items.back().line > 0))
    return false;
  // A line can gain a call without an edit, as a closing brace does that now runs a destructor.
  if (!a.is_pinned()) {
    return !lines.is_kept(b.line) ||
           call_score(*a.anchor, *b.anchor) >= kAlignment.same_call * kTuning.affinity.wrapper;
  }
  if (a.line != b.line) return false;
  if (a.discriminator == b.discriminator || share_a_call(*a.anchor, *b.anchor)) return true;
  // Code that the optimizer merges from several blocks of one line loses its discriminator. If it
  // were given one, it would displace all the others.
  const bool may_be_merged = a.discriminator == 0 && a.anchor->callees.empty() && !a.ends_line;
  return !problem.is_optimized && !may_be_merged;
}

bool Sides::share_a_call(const Anchor& old_anchor, const Anchor& new_anchor) const {
  return llvm::any_of(
      llvm::ArrayRef(old_anchor.callees).take_front(kAlignment.callees_compared),
      [&](Name callee) { return llvm::is_contained(new_anchor.callees, problem.rename(callee)); });
}

bool Sides::share_a_prototype(const Anchor& old_anchor, const Anchor& new_anchor) const {
  return new_anchor.prototype != 0 &&
         llvm::any_of(
             llvm::ArrayRef(old_anchor.callees).take_front(kAlignment.callees_compared),
             [&](Name callee) { return problem.prototype(callee) == new_anchor.prototype; });
}

float Sides::call_score(const Anchor& a, const Anchor& b) const {
  if (a.callees.empty())
    return b.callees.empty() && b.calls_indirectly == a.calls_indirectly ? 0
                                                                         : kAlignment.gained_call;
  if (b.callees.empty() && !b.calls_indirectly) return kAlignment.lost_call;
  float best = b.calls_indirectly ? kTuning.affinity.indirect_call : 0;
  if (share_a_prototype(a, b)) best = kTuning.affinity.same_prototype;
  for (const Name from : llvm::ArrayRef(a.callees).take_front(kAlignment.callees_compared)) {
    for (const Name to : llvm::ArrayRef(b.callees).take_front(kAlignment.callees_compared))
      best = std::max(best, problem.affinity(from, to));
  }
  return best > 0 ? kAlignment.same_call * best : kAlignment.other_call;
}

size_t Sides::shifted(size_t i, int32_t shift) const {
  Item moved = old_items[i];
  moved.line += shift;
  return std::ranges::lower_bound(new_items, moved.key(), {}, &Item::key) - new_items.begin();
}

Path Sides::unmoved_path() const {
  Path path;
  for (size_t i = 0; i < old_items.size(); ++i) {
    const size_t j = shifted(i, 0);
    if (j < new_items.size() && new_items[j].key() == old_items[i].key() &&
        may_align(old_items[i], new_items[j]) && (path.empty() || path.back().second < j))
      path.emplace_back(i, j);
  }
  return path;
}

}  // namespace profpipe::match

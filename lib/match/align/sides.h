// The two versions of a function as the aligner sees them.
#pragma once

#include <tuple>
#include <utility>
#include <vector>

#include "match/align/alignment.h"

namespace profpipe::match {

/// An anchor in source order. The item without an anchor stands for the function's first line.
struct Item {
  int32_t line;  // For an old anchor, the new line where it is expected.
  uint32_t discriminator;
  const Anchor* anchor;
  int32_t own_line = 0;
  float similarity = 0;    // That of the text of its own line and of the expected one.
  int32_t more_lines = 0;  // After the expected one, if its own line was split.
  bool ends_line = true;   // No later old item has the same line of its own.

  auto key() const { return std::tuple(line, anchor != nullptr, discriminator); }
  bool is_expected_on(int32_t other) const { return other >= line && other <= line + more_lines; }
  bool is_pinned() const { return similarity == 1; }
};

/// Aligned pairs of indexes into the old and the new items, in ascending order.
using Path = std::vector<std::pair<size_t, size_t>>;

struct Sides {
  /// The arguments must outlive this.
  Sides(const AlignmentProblem& given, const LineMap& line_map);

  /// A line whose text is the same is aligned only with its counterpart. Optimized code lacks some
  /// discriminators, so there a missing one does not mean that they were renumbered.
  bool may_align(const Item& a, const Item& b) const;

  bool share_a_call(const Anchor& old_anchor, const Anchor& new_anchor) const;

  /// Whether a new anchor has an indirect call of the type of an old anchor's callee.
  bool share_a_prototype(const Anchor& old_anchor, const Anchor& new_anchor) const;

  /// How well the calls of a new anchor explain those of an old one.
  float call_score(const Anchor& a, const Anchor& b) const;

  /// The index of the first new item at or after old item `i`, once that is moved by `shift` lines.
  size_t shifted(size_t i, int32_t shift) const;

  /// The alignment that leaves every location where it is expected.
  Path unmoved_path() const;

  const AlignmentProblem& problem;
  const LineMap& lines;
  std::vector<Item> old_items;
  std::vector<Item> new_items;
  std::vector<bool> is_in_loop;   // For each new block.
  std::vector<bool> is_unlikely;  // Likewise.
};

}  // namespace profpipe::match

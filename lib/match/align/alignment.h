// Aligns the anchors of an old function with those of a new one. It needs no source text, but
// follows a LineMap if a diff has supplied one.
//
// Edits insert and delete lines, so locations move in runs that share a shift. Dynamic programming
// finds the best order-preserving alignment, in which calls to the same function are strong
// evidence, a change of shift has a cost, and counts must suit the new control flow: locations in
// one block ran equally often. LLVM aligns only the calls, and interpolates the lines between them.
//
// Time and memory are linear in the size of the function, because a large one is searched only in a
// band around the calls that are unique on both sides.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "match/program/anchor.h"
#include "match/source/line_map.h"

namespace profpipe::match {

constexpr uint32_t kUnaligned = UINT32_MAX;

struct AlignmentProblem {
  const Anchors& old_anchors;
  const Anchors& new_anchors;
  const std::vector<symbols::Block>& blocks;  // The control flow of the new function.
  bool of_probes;
  bool has_same_checksum;
  bool is_optimized;  // The new function then has no control flow, and may omit calls.

  /// Whether an old location is not a source line, such as line 0, and must be left unaligned.
  std::function<bool(Location)> is_ignored;

  /// Returns the new name of an old callee, or Name::kNone.
  std::function<Name(Name)> rename;

  /// Returns how well a call of a new function explains a call of an old one, from 0 to 1.
  std::function<float(Name, Name)> affinity;

  /// Where the source text says that the lines went, or null. It is disregarded if the anchors
  /// contradict it more than they contradict that nothing moved.
  const LineMap* lines = nullptr;

  /// Returns the prototype that an old callee has in the new build, or 0 if that is unknown.
  std::function<uint16_t(Name)> prototype = [](Name) { return uint16_t{0}; };
};

struct Alignment {
  /// For each old anchor, the index of its new anchor, or kUnaligned. No new anchor is used twice.
  /// A call that was moved past others is aligned too, so the indexes need not ascend.
  std::vector<uint32_t> targets;

  /// Whether the function appears to be unchanged. This tolerates a few mismatches: optimization
  /// merges lines and loses frames, so even a fresh profile has locations and inlinees that the
  /// source lacks.
  bool is_unchanged = false;

  /// For each old anchor, the offset of its line if that is known regardless of the new anchors. It
  /// is for a line whose text is the same, and for every line of an unchanged function, which may
  /// have moved as a whole.
  std::vector<std::optional<uint32_t>> offsets = {};

  /// For each old anchor, whether its target has its text, its call or its opcodes. The others were
  /// placed only by their neighbours.
  std::vector<bool> is_recognized = {};

  const LineMap* lines = nullptr;  // Those of the problem, unless they were disregarded.
};

Alignment align(const AlignmentProblem& problem);

}  // namespace profpipe::match

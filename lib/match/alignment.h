// Aligning the locations of an old function with those of a new one, without their source.
//
// Edits insert and delete lines, so locations move in runs that share a shift. We find the best
// order-keeping alignment, where calls to the same function are strong evidence, a change of shift
// costs, and counts must suit the new control flow: locations in one block ran equally often.
// Aligning the calls alone, as LLVM does, leaves the lines between them to guesswork.
//
// Time and memory are linear in the size of the function: a large one is searched only in a band
// around its unique calls.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "match/spot.h"

namespace profpipe::match {

constexpr uint32_t kUnaligned = UINT32_MAX;

struct AlignmentProblem {
  const Spots& old_spots;
  const Spots& new_spots;
  const std::vector<symbols::Block>& blocks;  // Of the new function.
  bool of_probes;
  bool has_same_checksum;
  bool may_hide_calls;  // The new function is optimized, and DWARF need not list what it calls.

  /// Whether an old location is no line at all, and so says nothing.
  std::function<bool(Location)> is_ignored;

  /// An old callee's new name, or Name::kNone.
  std::function<Name(Name)> rename;

  /// From 0 to 1: how well a call of an old function is explained by a call of a new one.
  std::function<float(Name, Name)> affinity;
};

struct Alignment {
  /// For each old spot, the place of its new one, or kUnaligned. No new spot is used twice.
  /// A call that has jumped over others is aligned too.
  std::vector<uint32_t> places;

  /// The function seems not to have changed. Optimizing merges lines and loses frames, so even a
  /// fresh profile has a few locations and inlinees that the source lacks.
  bool is_intact = false;
};

Alignment align(const AlignmentProblem& problem);

/// An offset as a distance from the function's first line: offsets wrap at 16 bits.
constexpr int32_t signed_offset(uint32_t offset, bool of_probes) {
  return of_probes ? static_cast<int32_t>(offset) : static_cast<int16_t>(offset);
}

}  // namespace profpipe::match

// The unit of alignment: a location in a function, with the evidence that can identify it in
// another version of that function.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

#include "symbols/symbol.h"

namespace profpipe::match {

using names::Name;

/// A line offset or probe id with its base discriminator, as the front end assigns them.
struct Location {
  uint32_t offset = 0;
  uint32_t discriminator = 0;

  /// Comparable with symbols::Site::key().
  uint64_t key() const { return uint64_t{offset} << 32 | discriminator; }
  bool operator==(const Location&) const = default;
  std::strong_ordering operator<=>(const Location& other) const { return key() <=> other.key(); }
};

inline Location location_of(const symbols::Site& site) { return {site.offset, site.discriminator}; }

/// An offset as a distance from the function's first line. Line offsets wrap at 16 bits.
constexpr int32_t signed_offset(uint32_t offset, bool of_probes) {
  return of_probes ? static_cast<int32_t>(offset) : static_cast<int16_t>(offset);
}

/// As in LLVM's SampleProfileMatcher, call sites are the strongest anchors. Here every other
/// location is one too, and is identified by its count, its opcodes and its neighbours.
struct Anchor {
  Location location;
  llvm::SmallVector<Name, 2> callees = {};
  std::optional<uint64_t> count = {};  // Only in an old function: from one of its hottest copies.
  bool is_profiled = false;            // Whether a profile has the location, not only the symbols.
  bool calls_indirectly = false;
  bool is_ignored = false;             // See symbols::Site.
  uint16_t shape = 0;                  // Likewise.
  uint16_t prototype = 0;              // Likewise.
  uint32_t block = symbols::kNoBlock;  // Only in a new function.
};

/// Sorted by location, with one anchor for each.
using Anchors = std::vector<Anchor>;

Anchors anchors_of(const symbols::LocationTable& locations);

/// The first line of a function, if its line offsets reveal it. The optimizer puts code that it
/// merged from several lines on line 0, whose offset is the negative of the first line.
std::optional<uint32_t> first_line_implied(const Anchors& anchors);

}  // namespace profpipe::match

// Converts between the locations of a sample profile and those of the matcher.
//
// In a flow-sensitive profile, the front end assigns the low bits of a discriminator and the back
// end adds the rest. Symbols have only the low bits, so the matcher works on those, and the upper
// bits are carried over to wherever a location moves.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "match/align/location_map.h"
#include "match/program/anchor.h"
#include "match/program/block_counts.h"
#include "sample/function.h"

namespace profpipe::match {

constexpr uint32_t kBaseDiscriminatorMask = 0xff;

/// These two keep every bit of the discriminator.
inline sample::Location to_sample(Location at) { return {at.offset, at.discriminator}; }
inline Location from_sample(sample::Location at) { return {at.offset, at.discriminator}; }

/// Drops the back end's bits of the discriminator.
inline Location base_of(sample::Location at, sample::Flags flags) {
  if ((flags & sample::kFlowSensitive) != 0) at.discriminator &= kBaseDiscriminatorMask;
  return from_sample(at);
}

/// Combines `base` with the back end's bits of `other`.
inline sample::Location with_upper_bits(Location base, sample::Location other,
                                        sample::Flags flags) {
  if ((flags & sample::kFlowSensitive) != 0) {
    base.discriminator = (base.discriminator & kBaseDiscriminatorMask) |
                         (other.discriminator & ~kBaseDiscriminatorMask);
  }
  return to_sample(base);
}

/// Maps the base of a location, and restores its upper bits.
inline std::optional<sample::Location> map_location(const LocationMap& map, sample::Location from,
                                                    sample::Flags flags) {
  const std::optional<Location> to = map(base_of(from, flags));
  return to ? std::optional(with_upper_bits(*to, from, flags)) : std::nullopt;
}

/// The counts that the lines of a profile give to the blocks of their function.
inline BlockCounts counts_by_block(std::span<const sample::Count> counts,
                                   const symbols::LocationTable& locations, sample::Flags flags) {
  BlockCounts result(locations.blocks.size());
  for (const sample::Count& count : counts) {
    if (count.is_line())
      record_count(result, locations, base_of(count.location, flags), count.value);
  }
  return result;
}

}  // namespace profpipe::match

#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include <optional>
#include <vector>

#include "sample/function.h"
#include "symbols/symbol.h"

namespace profpipe::match {

using names::Name;
using sample::Location;

/// All that is known of one location in a function, old or new. Discriminators are base ones.
struct Spot {
  Location location;
  llvm::SmallVector<Name, 2> callees = {};
  std::optional<uint64_t> count = {};  // Old: in the function's hottest copy.
  bool calls_indirectly = false;
  uint16_t shape = 0;
  uint32_t block = symbols::kNoBlock;
};

/// Sorted by location.
using Spots = std::vector<Spot>;

Spots spots_of(const symbols::Outline& outline);

inline Location location_of(const symbols::Site& site) { return {site.offset, site.discriminator}; }

/// The part of a flow-sensitive discriminator that the front end assigns. The back end adds the
/// rest.
constexpr uint32_t kBaseBits = 0xff;

inline Location base_of(Location location, sample::Flags flags) {
  if ((flags & sample::kFlowSensitive) != 0) location.discriminator &= kBaseBits;
  return location;
}

/// `base`, with the back end's bits of `other`.
inline Location with_upper_bits(Location base, Location other, sample::Flags flags) {
  if ((flags & sample::kFlowSensitive) != 0)
    base.discriminator = (base.discriminator & kBaseBits) | (other.discriminator & ~kBaseBits);
  return base;
}

}  // namespace profpipe::match

#include "match/spot.h"

#include <algorithm>

namespace profpipe::match {

Spots spots_of(const symbols::Outline& outline) {
  Spots spots;
  spots.reserve(outline.sites.size());
  for (const symbols::Site& site : outline.sites) {
    if (spots.empty() || spots.back().location != location_of(site)) {
      spots.push_back({.location = location_of(site),
                       .calls_indirectly = site.calls_indirectly,

                       .shape = site.shape,
                       .block = site.block});
    }
    if (site.callee != Name::kNone) spots.back().callees.push_back(site.callee);
  }
  return spots;
}

}  // namespace profpipe::match

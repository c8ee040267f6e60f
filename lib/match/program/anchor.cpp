#include "match/program/anchor.h"

namespace profpipe::match {

Anchors anchors_of(const symbols::LocationTable& locations) {
  Anchors anchors;
  anchors.reserve(locations.sites.size());
  for (const symbols::Site& site : locations.sites) {
    if (anchors.empty() || anchors.back().location != location_of(site)) {
      anchors.push_back({.location = location_of(site),
                         .calls_indirectly = site.calls_indirectly,
                         .shape = site.shape,
                         .block = site.block});
    }
    if (site.callee != Name::kNone) anchors.back().callees.push_back(site.callee);
  }
  return anchors;
}

}  // namespace profpipe::match

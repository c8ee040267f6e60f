#include "match/program/anchor.h"

#include <algorithm>

#include "match/tuning.h"

namespace profpipe::match {

Anchors anchors_of(const symbols::LocationTable& locations) {
  Anchors anchors;
  anchors.reserve(locations.sites.size());
  for (const symbols::Site& site : locations.sites) {
    if (anchors.empty() || anchors.back().location != location_of(site)) {
      anchors.push_back({.location = location_of(site),
                         .calls_indirectly = site.calls_indirectly,
                         .is_ignored = site.is_ignored,
                         .shape = site.shape,
                         .prototype = site.prototype,
                         .block = site.block});
    }
    if (site.callee != Name::kNone) anchors.back().callees.push_back(site.callee);
  }
  return anchors;
}

std::optional<uint32_t> first_line_implied(const Anchors& anchors) {
  const auto line = [](const Anchor& anchor) {
    return signed_offset(anchor.location.offset, false);
  };
  const auto lowest = std::ranges::partition_point(
      anchors, [&](const Anchor& anchor) { return line(anchor) >= 0; });
  if (lowest == anchors.end() || line(*lowest) >= -kTuning.alignment.max_declaration_lines)
    return std::nullopt;
  return -line(*lowest);
}

}  // namespace profpipe::match

#include "match/rename/body_evidence.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

#include "match/align/body_alignment.h"
#include "match/rename/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kStructure = kRenameTuning.structure;

/// Whether a site makes a call that the old function lacks. `source` is aligned with the site.
bool is_gained_call(const MatchState& state, const symbols::Site& site, Name old_function,
                    const Anchor* source) {
  if (site.callee == Name::kNone || !state.is_visible(site.callee)) return false;
  if (state.is_new(site.callee)) return source == nullptr || source->callees.empty();
  return !state.used_to_call(old_function, site.callee);
}

}  // namespace

float body_similarity(const MatchState& state, const ProfiledBody& body,
                      const symbols::LocationTable& locations) {
  if (state.has_probes && body.checksum == locations.checksum) return 1;
  const auto line = [&](uint32_t offset) { return signed_offset(offset, state.has_probes); };
  float compared = 0;
  float present = 0;
  for (const Anchor& anchor : llvm::ArrayRef(body.anchors).take_front(kStructure.max_compared)) {
    const auto site =
        std::ranges::lower_bound(locations.sites, anchor.location.key(), {}, &symbols::Site::key);
    const bool is_there = site != locations.sites.end() && site->key() == anchor.location.key();
    if (!is_there && line(anchor.location.offset) <= 0) continue;
    compared += 1;
    if (is_there)
      present += anchor.shape == 0 || site->shape == 0 || anchor.shape == site->shape
                     ? 1
                     : kStructure.changed_shape;
  }
  const auto length = [&](const auto& list, const auto& offset_of) {
    const auto end = std::ranges::partition_point(
        list, [&](const auto& entry) { return line(offset_of(entry)) >= 0; });
    return kStructure.length_padding +
           static_cast<float>(end == list.begin() ? 0 : offset_of(end[-1]));
  };
  const float old_length =
      length(body.anchors, [](const Anchor& anchor) { return anchor.location.offset; });
  const float new_length =
      length(locations.sites, [](const symbols::Site& site) { return site.offset; });
  return (std::min(old_length, new_length) / std::max(old_length, new_length) +
          (present + kStructure.location_prior) / (compared + 1)) /
         2;
}

void add_alignment(const MatchState& state, const ProfiledBody& body,
                   const Build::Function& function, Candidate& candidate) {
  const Anchors anchors = anchors_of(function.locations);
  const std::vector<uint32_t> targets = align_body(state, body, function, anchors).targets;
  std::vector<const Anchor*> sources(anchors.size());
  std::vector<bool> has_run(function.locations.blocks.size());
  float aligned = 0;
  float unexplained = 0;
  for (const auto& [anchor, target] : llvm::zip(body.anchors, targets)) {
    if (target == kUnaligned) {
      // Neither the prologue nor line 0 has a location in IR.
      if (signed_offset(anchor.location.offset, state.has_probes) > 0) unexplained += 1;
      continue;
    }
    aligned += 1;
    sources[target] = &anchor;
    if (!anchor.callees.empty() && anchors[target].callees.empty() &&
        !anchors[target].calls_indirectly)
      candidate.lost_calls += 1;
    if (anchors[target].block != symbols::kNoBlock && anchor.count > 0)
      has_run[anchors[target].block] = true;
  }
  size_t index = 0;
  for (const symbols::Site& site : function.locations.sites) {
    if (anchors[index].location != location_of(site)) ++index;
    const bool has_block = site.block != symbols::kNoBlock;
    if (site.is_light) continue;
    const float weight = has_block ? 1 : kStructure.site_without_block;
    if (sources[index] == nullptr && !site.is_ignored) candidate.added_code += weight;
    if (has_block && site.block != 0 && !has_run[site.block]) continue;
    if (sources[index] == nullptr) unexplained += weight;
    if (is_gained_call(state, site, body.name, sources[index]))
      unexplained += weight * kStructure.gained_call;
  }
  candidate.aligned_code = aligned;
  candidate.evidence.alignment =
      (aligned + kStructure.location_prior) / (aligned + unexplained + 1);
}

}  // namespace profpipe::match

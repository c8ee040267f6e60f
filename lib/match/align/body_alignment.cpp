#include "match/align/body_alignment.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

#include "match/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kAffinity = kTuning.affinity;

/// How well a call of the new function `to` explains a call of the old function `from`.
float affinity(MatchState& state, Name from, Name to) {
  const Name known = state.counterpart(from);
  if (known == to) return 1;
  const Token base = state.tokenizer.base(from);
  if (base == state.tokenizer.base(to) && base != kNoToken) return kAffinity.same_base_name;

  const symbols::LocationTable* locations = state.build.locations(to);
  const bool gained_wrapper =
      known != Name::kNone && locations != nullptr &&
      locations->sites.size() <= kAffinity.max_wrapper_size &&
      std::ranges::find(locations->sites, known, &symbols::Site::callee) != locations->sites.end();
  const bool lost_wrapper = state.pairs.is_taken(to) && state.old.has(from) &&
                            state.old[from].callees.size() <= kAffinity.max_wrapper_size &&
                            llvm::is_contained(state.old[from].callees, state.pairs.source(to));
  if (gained_wrapper || lost_wrapper) return kAffinity.wrapper;
  return known == Name::kNone && !state.pairs.is_taken(to) ? kAffinity.both_unpaired : 0;
}

}  // namespace

Alignment align_body(MatchState& state, const ProfiledBody& body, const Build::Function& function,
                     const Anchors& anchors) {
  // The offset of line 0 changes when a function moves within its file, but it stays far above the
  // function's first line.
  const auto is_far_above = [&](Location location) {
    return signed_offset(location.offset, state.has_probes) <
           -kTuning.alignment.max_declaration_lines;
  };
  const bool has_code_far_above = std::ranges::any_of(anchors, is_far_above, &Anchor::location);
  const auto is_ignored = [&](Location location) {
    return state.is_line_zero(function, location) ||
           (is_far_above(location) && !has_code_far_above);
  };
  return align(
      {.old_anchors = body.anchors,
       .new_anchors = anchors,
       .blocks = function.locations.blocks,
       .of_probes = state.has_probes,
       .has_same_checksum = state.has_probes && body.checksum == function.locations.checksum,
       .may_hide_calls = function.is_optimized,
       .is_ignored = is_ignored,
       .rename = [&](Name from) { return state.counterpart(from); },
       .affinity = [&](Name from, Name to) { return affinity(state, from, to); }});
}

}  // namespace profpipe::match

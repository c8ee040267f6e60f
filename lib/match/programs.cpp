#include "match/programs.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace profpipe::match {
namespace {

/// The most sites or callees of a function that counts as a mere wrapper.
constexpr size_t kWrapperSize = 16;

/// How many lines of a declaration may come before the one that offsets count from.
constexpr int32_t kLongestHeading = 4;

}  // namespace

float Programs::affinity(Name from, Name to) {
  const Name known = counterpart(from);
  if (known == to) return 1;
  if (lexicon.base(from) == lexicon.base(to) && lexicon.base(to) != kNoToken) return 0.7F;

  const symbols::Outline* outline = build.outline(to);
  const bool is_wrapped_now =
      known != Name::kNone && outline != nullptr && outline->sites.size() <= kWrapperSize &&
      llvm::is_contained(
          llvm::map_range(outline->sites, [](const symbols::Site& site) { return site.callee; }),
          known);
  const bool was_wrapped = pairs.is_taken(to) && old.has(from) &&
                           old[from].callees.size() <= kWrapperSize &&
                           llvm::is_contained(old[from].callees, pairs.source(to));
  if (is_wrapped_now || was_wrapped) return 0.5F;
  return known == Name::kNone && !pairs.is_taken(to) ? 0.15F : 0;
}

Alignment Programs::align(const Sketch& sketch, const Build::Function& function,
                          const Spots& spots) {
  // The offset of line 0 changes when a function moves in its file, but stays far above it.
  const auto is_far_above = [&](Location location) {
    return signed_offset(location.offset, has_probes()) < -kLongestHeading;
  };
  const bool has_code_far_above = std::ranges::any_of(spots, is_far_above, &Spot::location);
  const auto is_ignored = [&](Location location) {
    return is_line_zero(function, location) || (is_far_above(location) && !has_code_far_above);
  };
  return match::align(
      {.old_spots = sketch.spots,
       .new_spots = spots,
       .blocks = function.outline.blocks,
       .of_probes = has_probes(),
       .has_same_checksum = has_probes() && sketch.checksum == function.outline.checksum,
       .may_hide_calls = function.is_optimized,
       .is_ignored = is_ignored,
       .rename = [this](Name from) { return counterpart(from); },
       .affinity = [this](Name from, Name to) { return affinity(from, to); }});
}

}  // namespace profpipe::match

#include "match/align/body_alignment.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

#include "match/source/changes.h"
#include "match/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kAffinity = kTuning.affinity;

/// How well a call of the new function `to` explains a call of the old function `from`.
float affinity(const MatchState& state, Name from, Name to) {
  const Name known = state.counterpart(from);
  if (known == to || llvm::is_contained(state.pairs.successors(from), to)) return 1;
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

/// The new name of an old callee. Of several, this prefers one that `caller` calls.
Name renamed_in(const MatchState& state, const Build::Function& caller, Name from) {
  if (state.pairs.is_split(from)) {
    for (const symbols::Site& site : caller.locations.sites) {
      if (llvm::is_contained(state.pairs.successors(from), site.callee)) return site.callee;
    }
  }
  return state.counterpart(from);
}

uint16_t prototype_of(const MatchState& state, Name from) {
  const Build::Function* function = state.build.find(state.counterpart(from));
  return function == nullptr ? 0 : function->prototype;
}

}  // namespace

bool keeps_a_call(const MatchState& state, const Anchor& from, const Anchor& to) {
  return llvm::any_of(from.callees, [&](Name callee) {
    return llvm::is_contained(to.callees, state.counterpart(callee));
  });
}

std::optional<uint32_t> line_zero_of(const MatchState& state, const ProfiledBody& body,
                                     const Build::Function& function) {
  if (state.has_probes) return std::nullopt;
  const auto has_offset = [&](uint32_t offset) {
    return std::ranges::binary_search(body.anchors, offset, {},
                                      [](const Anchor& anchor) { return anchor.location.offset; });
  };
  for (const Build::Function* version : {state.old_build.find(body.name), &function}) {
    if (version != nullptr && version->line != 0 &&
        has_offset(symbols::offset_of(0, version->line)))
      return symbols::offset_of(0, version->line);
  }
  // Otherwise it is the lowest line above the function. Real code is there too, from a declaration
  // or an included file, but the new function then has some as well, and it has neighbours.
  const auto line = [](uint32_t offset) { return signed_offset(offset, false); };
  const auto lowest = std::ranges::partition_point(
      body.anchors, [&](const Anchor& anchor) { return line(anchor.location.offset) >= 0; });
  if (lowest == body.anchors.end()) return std::nullopt;
  const uint32_t offset = lowest->location.offset;
  const auto is_near = [&](uint32_t other) {
    return line(other) < 0 &&
           std::abs(line(other) - line(offset)) <= kTuning.alignment.max_declaration_lines;
  };
  bool has_code_above = false;
  bool has_neighbour = llvm::any_of(body.anchors, [&](const Anchor& anchor) {
    return anchor.location.offset != offset && is_near(anchor.location.offset);
  });
  for (const symbols::Site& site : function.locations.sites) {
    if (state.is_line_zero(function, location_of(site))) continue;
    has_code_above |= line(site.offset) < 0;
    has_neighbour |= is_near(site.offset);
  }
  return has_code_above && has_neighbour ? std::nullopt : std::optional(offset);
}

Alignment align_body(const MatchState& state, const ProfiledBody& body,
                     const Build::Function& function, const Anchors& anchors) {
  const std::optional<uint32_t> line_zero = line_zero_of(state, body, function);
  const auto is_ignored = [&](Location location) {
    return location.offset == line_zero || state.is_line_zero(function, location);
  };
  const std::optional<SourceChanges::Comparison> source =
      state.changes == nullptr || state.has_probes ? std::nullopt
                                                   : state.changes->compare(body.name, function);
  return align(
      {.old_anchors = body.anchors,
       .new_anchors = anchors,
       .blocks = function.locations.blocks,
       .of_probes = state.has_probes,
       .has_same_checksum = state.has_probes && body.checksum == function.locations.checksum,
       .is_optimized = function.is_optimized,
       .is_ignored = is_ignored,
       .rename = [&](Name from) { return renamed_in(state, function, from); },
       .affinity = [&](Name from, Name to) { return affinity(state, from, to); },
       .lines = source ? &source->text->lines : nullptr,
       .prototype = [&](Name from) { return prototype_of(state, from); }});
}

}  // namespace profpipe::match

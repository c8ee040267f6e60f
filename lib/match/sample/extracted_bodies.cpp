#include "match/sample/extracted_bodies.h"

#include <algorithm>

#include "match/rename/body_evidence.h"
#include "match/source/changes.h"
#include "match/tuning.h"
#include "support/parallel.h"

namespace profpipe::match {
namespace {

constexpr const auto& kExtraction = kTuning.extraction;

/// How much of an old body a new function has, by its code and, if known, by its text.
struct Likeness {
  float code;
  std::optional<float> text;
};

Likeness likeness_of(const MatchState& state, const ProfiledBody& body,
                     const Build::Function& function) {
  Candidate candidate;
  add_alignment(state, body, function, candidate);
  const auto source =
      state.changes == nullptr ? std::nullopt : state.changes->compare(body.name, function);
  return {candidate.evidence.alignment,
          source ? std::optional(source->text->similarity) : std::nullopt};
}

bool may_be_helper(const MatchState& state, const ProfiledBody& body,
                   const Build::Function& wrapper, Name callee) {
  const bool is_copy =
      callee != wrapper.name && llvm::is_contained(state.pairs.successors(body.name), callee);
  if (!(state.is_new(callee) || is_copy) || state.old_build.find(callee) != nullptr) return false;
  const symbols::LocationTable* locations = state.build.locations(callee);
  return locations != nullptr && locations->sites.size() > wrapper.locations.sites.size() &&
         locations->sites.size() <= kExtraction.max_growth * body.anchors.size() &&
         std::ranges::count(wrapper.locations.sites, callee, &symbols::Site::callee) == 1;
}

/// Whether a helper is more like the old body than the wrapper is. Unless the text shows that, the
/// wrapper must also be too short to have that body.
bool has_taken_body(const Likeness& helper, const Likeness& wrapper, bool has_shrunk) {
  if (helper.code <= wrapper.code || (helper.text && helper.text <= wrapper.text)) return false;
  return helper.text >= kExtraction.min_likeness ||
         (has_shrunk && helper.code >= kExtraction.min_likeness);
}

std::unique_ptr<ExtractedBody> find_helper(const MatchState& state, const ProfiledBody& body,
                                           const Build::Function& wrapper) {
  const bool has_shrunk =
      static_cast<float>(wrapper.locations.sites.size()) * kExtraction.min_shrinkage <=
      static_cast<float>(body.anchors.size());
  std::optional<Likeness> own;
  const symbols::Site* best = nullptr;
  float most = 0;
  for (const symbols::Site& site : wrapper.locations.sites) {
    if (!may_be_helper(state, body, wrapper, site.callee)) continue;
    if (!own) own = likeness_of(state, body, wrapper);
    const Likeness other = likeness_of(state, body, *state.build.find(site.callee));
    if (other.code <= most || !has_taken_body(other, *own, has_shrunk)) continue;
    most = other.code;
    best = &site;
  }
  if (best == nullptr) return nullptr;
  return std::make_unique<ExtractedBody>(best->callee, location_of(*best),
                                         LocationMap(state, body, *state.build.find(best->callee)));
}

}  // namespace

std::vector<std::unique_ptr<ExtractedBody>> find_extracted_bodies(const MatchState& state,
                                                                  sample::Flags flags,
                                                                  const LocationMaps& maps) {
  std::vector<std::unique_ptr<ExtractedBody>> found(state.old.bodies().size());
  // The helper would become an inlinee, and a context-sensitive profile has none.
  if ((flags & sample::kContexts) != 0) return found;
  for_each_index(found.size(), state.threads, [&](size_t i, unsigned) {
    const ProfiledBody& body = state.old.bodies()[i];
    if (maps.find(i).is_unchanged() || body.anchors.size() < kExtraction.min_anchors) return;
    const Build::Function& wrapper = *state.build.find(state.pairs.target(body.name));
    if (wrapper.locations.sites.size() <= kTuning.affinity.max_wrapper_size)
      found[i] = find_helper(state, body, wrapper);
  });
  return found;
}

}  // namespace profpipe::match

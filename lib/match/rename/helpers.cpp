#include "match/rename/helpers.h"

#include <algorithm>

#include "match/rename/body_evidence.h"
#include "match/source/changes.h"
#include "match/tuning.h"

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

}  // namespace

const symbols::Site* find_call_of_helper(const MatchState& state, const ProfiledBody& body,
                                         const Build::Function& wrapper) {
  if (body.anchors.size() < kExtraction.min_anchors ||
      wrapper.locations.sites.size() > kTuning.affinity.max_wrapper_size)
    return nullptr;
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
  return best;
}

}  // namespace profpipe::match

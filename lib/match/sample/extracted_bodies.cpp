#include "match/sample/extracted_bodies.h"

#include "match/rename/helpers.h"
#include "support/parallel.h"

namespace profpipe::match {

std::vector<std::unique_ptr<ExtractedBody>> find_extracted_bodies(const MatchState& state,
                                                                  sample::Flags flags,
                                                                  const LocationMaps& maps) {
  std::vector<std::unique_ptr<ExtractedBody>> found(state.old.bodies().size());
  // The helper would become an inlinee, and a context-sensitive profile has none.
  if ((flags & sample::kContexts) != 0) return found;
  for_each_index(found.size(), state.threads, [&](size_t i, unsigned) {
    const ProfiledBody& body = state.old.bodies()[i];
    if (maps.find(i).is_unchanged()) return;
    const Build::Function& wrapper = *state.build.find(state.pairs.target(body.name));
    if (const symbols::Site* call = find_call_of_helper(state, body, wrapper))
      found[i] = std::make_unique<ExtractedBody>(
          call->callee, location_of(*call),
          LocationMap(state, body, *state.build.find(call->callee)));
  });
  return found;
}

}  // namespace profpipe::match

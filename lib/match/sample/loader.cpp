#include "match/sample/loader.h"

#include <algorithm>

#include "match/sample/locations.h"
#include "names/suffix.h"

namespace profpipe::match {

bool fold_parts(sample::Profile& profile, names::Pool& pool) {
  bool has_changed = false;
  const auto fold = [&](Name& name) {
    const std::string_view text = pool.text(name);
    const std::string_view whole = names::whole_function(text);
    if (whole.size() == text.size()) return;
    name = pool.intern(whole).name;
    has_changed = true;
  };
  for (sample::Function& function : profile.functions) {
    const Name root = function.root().name;
    for (sample::Frame& frame : function.callers) fold(frame.name);
    for (sample::Body& body : function.bodies) fold(body.name);
    // Resuming a coroutine is not a call of it.
    if (function.root().name != root) function.head = 0;
  }
  return has_changed;
}

Loader::Loader(const MatchState& state, CallPaths& paths, sample::Flags flags,
               const InlineForest& forest)
    : state_(state), flags_(flags), forest_(forest) {
  for (uint32_t node = 0; node < forest.size(); ++node) {
    const sample::Body& body = forest[node].body;
    if (body.parent == sample::kNoBody) {
      is_found_.push_back(names::is_looked_up(state.pool.text(body.name)));
      continue;
    }
    // The loader follows only the calls that the source has, and optimized symbols do not show all
    // of those.
    const Build::Function* caller = state.build.find(forest[body.parent].body.name);
    is_found_.push_back(is_found_[body.parent] && caller != nullptr &&
                        (state.build.locations(caller->name) == nullptr || caller->is_optimized ||
                         paths.can_call(caller->name, base_of(body.site, flags), body.name)));
  }
}

bool Loader::reads(uint32_t node, sample::Location at) const {
  const Build::Function* function = state_.build.find(forest_[node].body.name);
  if (function == nullptr || !is_found_[node]) return false;
  if (!state_.build.has_locations()) return true;
  const Location location = base_of(at, flags_);
  if (function->has_name_collision)
    return state_.build.is_read_in_a_namesake(function->name, location.key());
  const auto sites =
      std::ranges::equal_range(function->locations.sites, location.key(), {}, &symbols::Site::key);
  if (sites.empty() || sites.front().is_ignored) return false;
  // The code that the loader sees has nothing merged onto line 0 yet.
  if (function->is_optimized && state_.is_line_zero(*function, location)) return false;
  // A call with an inlinee in the profile is either inlined before the counts are read, or taken to
  // be cold.
  return std::ranges::any_of(sites, [&](const symbols::Site& site) {
    return !site.has_only_calls || !forest_.has_inlinee(node, at, site.callee);
  });
}

}  // namespace profpipe::match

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

Loader::Loader(const MatchState& state, const CallPaths& paths, sample::Flags flags,
               const InlineForest& forest)
    : state_(state), flags_(flags), forest_(forest) {
  for (uint32_t node = 0; node < forest.size(); ++node) {
    const sample::Body& body = forest[node].body;
    if (body.parent == sample::kNoBody) {
      is_found_.push_back(names::is_looked_up(state.pool.text(body.name)));
      continue;
    }
    is_found_.push_back(is_found_[body.parent] && has_call(body, paths));
  }
}

/// Whether the source has the call of an inlinee. Optimized symbols lack the calls that left no
/// code, and have some on line 0 that the source does not.
bool Loader::has_call(const sample::Body& inlinee, const CallPaths& paths) const {
  const InlineForest::Node& parent = forest_[inlinee.parent];
  const Build::Function* caller = state_.build.find(parent.body.name);
  if (caller == nullptr) return false;
  if (state_.build.locations(caller->name) == nullptr) return true;
  const Location site = base_of(inlinee.site, flags_);
  if (caller->is_optimized && state_.is_line_zero(*caller, site)) return false;
  return paths.can_call(caller->name, site, inlinee.name) ||
         (caller->is_optimized && !parent.has_changed);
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

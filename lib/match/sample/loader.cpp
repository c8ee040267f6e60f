#include "match/sample/loader.h"

#include <algorithm>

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

bool reads_record(const MatchState& state, Name name) {
  return names::is_looked_up(state.pool.text(name));
}

bool reads_location(const MatchState& state, Name name, Location location, bool is_top_level) {
  const Build::Function* function = state.build.find(name);
  if (function == nullptr) return false;
  if (!state.build.has_locations()) return true;
  if (function->has_name_collision) return state.build.is_read_in_a_namesake(name, location.key());
  const std::vector<symbols::Site>& sites = function->locations.sites;
  const auto site = std::ranges::lower_bound(sites, location.key(), {}, &symbols::Site::key);
  if (site == sites.end() || site->key() != location.key() || site->is_ignored) return false;
  if (!function->is_optimized || state.has_probes) return true;
  // The code that the loader sees has nothing merged onto line 0 yet, and no prologue. That is on
  // the line of the opening brace, which may follow the first line.
  const bool is_first = site == sites.begin() && location.discriminator == 0 &&
                        (location.offset == 0 || is_top_level);
  const bool is_prologue =
      is_first && site->callee == Name::kNone &&
      std::ranges::any_of(sites, [&](const symbols::Site& other) {
        return signed_offset(other.offset, false) > signed_offset(location.offset, false);
      });
  return !is_prologue && !state.is_line_zero(*function, location);
}

}  // namespace profpipe::match

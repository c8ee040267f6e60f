// Maps the calls of an old function to those of a new one. MemProf knows a call by its line and its
// column, so both must come out exactly.
//
// A wrong call is worse than none, since it can hint hot memory cold. So calls are paired only with
// calls of the same callee, and only where their number, their text or their line leaves no choice.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "match/align/location_map.h"

namespace profpipe::match {

using symbols::Call;

/// A line offset and a column.
using CallSite = std::pair<uint32_t, uint32_t>;

inline CallSite site_of(const Call& call) { return {call.offset, call.column}; }

struct CallMapProblem {
  Name from;
  const Build::Function& to;
  std::span<const Call> old_calls;  // Both are sorted by site. An unknown callee is Name::kNone.
  std::span<const Call> new_calls;
  bool has_all_old_calls;  // Otherwise they are only those in the profile.
};

std::map<CallSite, CallSite> map_calls(const CallMapProblem& problem, const MatchState& state,
                                       const LocationMaps& maps);

/// The line that alignment has moved an old one to.
std::optional<uint32_t> aligned_offset(const MatchState& state, const LocationMaps& maps, Name from,
                                       Name to, uint32_t offset);

}  // namespace profpipe::match

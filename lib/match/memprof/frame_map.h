// Finds the new function, line and column for each frame of a MemProf profile.
#pragma once

#include <unordered_map>

#include "match/memprof/call_map.h"

namespace profpipe::match {

/// The calls of each function, sorted by site.
using CallTable = std::unordered_map<Name, std::vector<Call>>;

class FrameMap {
 public:
  /// No call has this column, so it keeps clang from taking a lost frame for another call.
  static constexpr uint32_t kLostColumn = 0;

  struct Move {
    Name function;
    CallSite site;
    bool fits;  // The new build has a call there.
  };

  /// `profiled` has the calls in the profile, and the other two those in the symbols.
  FrameMap(const MatchState& state, const CallTable& profiled, const CallTable& old_calls,
           const CallTable& new_calls);

  /// Moves a frame. If its function was split, `caller`, which is the moved frame outside it or
  /// null, decides which part it goes to.
  Move move(Name function, CallSite site, const Move* caller);

  /// Whether the new build has a call at a frame as it is.
  bool fits(Name function, CallSite site) const;

 private:
  std::span<const Call> new_calls_at(Name function, CallSite site) const;
  Name successor_of(Name function, const Move* caller) const;
  const std::map<CallSite, CallSite>& moves_of(Name from, Name to);

  const MatchState& state_;
  const CallTable& profiled_;
  const CallTable& old_calls_;
  const CallTable& new_calls_;
  LocationMaps maps_;
  std::map<std::pair<Name, Name>, std::map<CallSite, CallSite>> moves_;
};

}  // namespace profpipe::match

// Finds the new helper that has a function's old body, if the function is now a wrapper of it.
#pragma once

#include "match/state.h"

namespace profpipe::match {

/// Returns the site where `wrapper` calls that helper, or null if it has kept the body itself.
const symbols::Site* find_call_of_helper(const MatchState& state, const ProfiledBody& body,
                                         const Build::Function& wrapper);

}  // namespace profpipe::match

// Evidence for a rename from the functions that the old one and the new one call.
#pragma once

#include "match/program/call_index.h"
#include "match/state.h"

namespace profpipe::match {

/// The share of the old callees that the new function calls. Additional new callees count for
/// little, because a profile lacks the calls that never ran or were optimized away.
float callee_similarity(const MatchState& state, const CallIndex& calls, Name from, Name to);

/// Fills in the evidence about kept and rare callees. Here a call also counts if it has moved into
/// a new helper of `to`, or if the old callee was a wrapper that is now bypassed.
void add_shared_callees(const MatchState& state, const CallIndex& calls, Name from, Name to,
                        Evidence& evidence);

}  // namespace profpipe::match

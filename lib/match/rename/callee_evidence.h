// Evidence for a rename from the functions that the old one and the new one call.
#pragma once

#include "match/program/call_index.h"
#include "match/state.h"

namespace profpipe::match {

/// Fills in the evidence about callees, kept callees and rare callees.
void add_callee_evidence(const MatchState& state, const CallIndex& calls, Name from, Name to,
                         Evidence& evidence);

}  // namespace profpipe::match

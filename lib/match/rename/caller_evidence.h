// Evidence for a rename from who calls two functions, and where.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include "match/rename/call_graph.h"

namespace profpipe::match {

/// Fills in the evidence about callers, as far as it is known. A call of one of the candidate's
/// `twins` counts as its own, provided that it has some of the old callers itself.
void add_caller_evidence(const MatchState& state, const CallGraph& graph,
                         const CallGraph::Neighbourhood& from, llvm::ArrayRef<Name> twins,
                         Candidate& candidate);

}  // namespace profpipe::match

// Finds the new functions that have the same code, apart from what they call.
//
// A macro, a header that is included twice or a pasted copy makes such twins. If the callers of an
// old function are divided among them, each alone would seem to have lost the others.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <unordered_map>
#include <vector>

#include "match/program/call_index.h"
#include "match/state.h"

namespace profpipe::match {

class Twins {
 public:
  /// The new functions that are unpaired at this time are those that can be found.
  Twins(const MatchState& state, const CallIndex& calls);

  /// The other functions that have the code of `name`, and none of its callers. Returns none if too
  /// many have that code.
  llvm::ArrayRef<Name> of(Name name) const {
    const auto found = others_.find(name);
    if (found == others_.end()) return {};
    return found->second;
  }

 private:
  std::unordered_map<Name, std::vector<Name>> others_;
};

}  // namespace profpipe::match

// Finds a function by the layout of its code, which a rename or a move leaves as it is.
//
// No call leads to some functions, such as a callback that calls nothing, or a helper whose callers
// were renamed too.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <unordered_map>
#include <vector>

#include "match/state.h"

namespace profpipe::match {

class LayoutIndex {
 public:
  /// The new functions that are unpaired at this time are those that can be found.
  explicit LayoutIndex(const MatchState& state);

  /// Returns the functions that have the probe checksum of `from`. Without probes, they are those
  /// that have code at its locations and end about where it did. Returns none if too many qualify.
  std::vector<Name> find(Name from) const;

 private:
  llvm::ArrayRef<Name> group(uint64_t key) const;
  std::vector<Name> find_by_lines(const ProfiledBody& body) const;

  const MatchState& state_;
  std::unordered_map<uint64_t, std::vector<Name>> groups_;  // By checksum, or by last line.
};

}  // namespace profpipe::match

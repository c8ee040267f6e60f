// Finds the functions whose addresses a diff puts to new uses, as in a table of callbacks.
//
// The call through the pointer is unchanged, so only the diff shows that its target is not.
#pragma once

#include <map>
#include <vector>

#include "match/state.h"

namespace profpipe::match {

/// All names are those of the new build.
struct ReferenceChanges {
  /// For a function, those of the same type that took its place where its address was used.
  std::map<Name, std::vector<Name>> replacements;

  /// For a prototype, the only new function of that type whose address is used on an added line,
  /// and that is never called directly.
  std::map<uint16_t, Name> additions;

  /// The added function that a site may call through a pointer, or Name::kNone.
  Name target_of(const symbols::Site& site) const {
    const auto found = additions.find(site.prototype);
    return found == additions.end() ? Name::kNone : found->second;
  }
};

/// The functions must have been paired. Without a diff, the result is empty.
ReferenceChanges find_reference_changes(const MatchState& state);

}  // namespace profpipe::match

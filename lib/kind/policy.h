// The choices that apply to every kind of profile.
#pragma once

#include <cstdint>
#include <string_view>

#include "kind/selection.h"
#include "support/error.h"

namespace profpipe::kind {

/// What to do when a function has records with different checksums or counter layouts, whose counts
/// cannot be added. A stream holds them all, but a native profile has room for only one.
enum class OnConflict : uint8_t { kHeaviest, kFirst, kFail };

struct Policy {
  OnConflict on_conflict = OnConflict::kHeaviest;
  bool allow_empty = false;
  bool sparse = false;  // Whether to leave out the instrumented functions that never ran.
  Selection selection;

  /// Refuses to write a native profile from no records, which usually means that an earlier stage
  /// of the pipeline failed. `what` names the records that are missing.
  void require_any(bool has_any, std::string_view what) const {
    if (!has_any && !allow_empty)
      throw Error("the input has no ", what, "; --allow-empty writes an empty profile");
  }
};

}  // namespace profpipe::kind

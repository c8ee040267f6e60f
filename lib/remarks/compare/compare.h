// What changed between the remarks of two builds.
//
// Remarks are matched by fingerprint, which leaves out line and column because any edit shifts
// them. Source locations only decide which of several remarks with one fingerprint was added or
// removed.
#pragma once

#include <vector>

#include "remarks/remark.h"
#include "remarks/set.h"

namespace profpipe::remarks {

struct Differences {
  /// The added and removed remarks, sorted by source location. A removed remark is moved to the
  /// line where its code is in the new build.
  std::vector<Remark> remarks;

  /// The number of new missed optimizations, not counting those in which only numbers changed.
  size_t regressions = 0;
};

/// The strings in the result point into the two sets.
Differences compare(const Set& old_remarks, const Set& new_remarks);

}  // namespace profpipe::remarks

// What changed between the remarks of two builds.
//
// 1. The files of the old build are paired with those of the new (file_map.h).
// 2. Places whose outcome is reversed are found (reversals.h).
// 3. Remarks are grouped by fingerprint, which leaves out line and column because any edit shifts
//    them (fingerprint.h). A group of one size in both builds has not changed.
// 4. Those groups show how the lines moved (line_map.h). In the other groups, that decides which
//    remarks were added or removed.
#pragma once

#include <vector>

#include "kind/comparison.h"
#include "names/string_table.h"
#include "remarks/remark.h"
#include "remarks/set.h"

namespace profpipe::remarks {

struct Differences {
  /// The added and removed remarks, sorted by source location. All the locations in a removed
  /// remark are moved to where their code is in the new build.
  std::vector<Remark> remarks;

  /// The number of new missed optimizations, not counting those in which only numbers changed.
  size_t regressions = 0;

  names::StringTable storage = {};  // The strings that neither set has.
};

/// The strings in the result point into the two sets.
Differences compare(const Set& old_remarks, const Set& new_remarks,
                    const kind::CompareSettings& settings);

}  // namespace profpipe::remarks

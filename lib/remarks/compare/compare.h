// What changed between the remarks of two builds.
//
// Places are no part of what makes two remarks alike, since any edit shifts them. They only decide
// which of several alike remarks is the one that came or went.
#pragma once

#include <vector>

#include "remarks/remark.h"
#include "remarks/set.h"

namespace profpipe::remarks {

struct Differences {
  /// Those that appeared or vanished, by place. A vanished one is on the line that its code has
  /// now.
  std::vector<Remark> remarks;

  /// New missed optimizations, less those that only have other numbers than before.
  size_t regressions = 0;
};

/// The result points into the sets.
Differences compare(const Set& old_remarks, const Set& new_remarks);

}  // namespace profpipe::remarks

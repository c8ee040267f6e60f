// What changed between the remarks of two builds.
//
// Places are no part of what makes two remarks alike, since any edit shifts them. They only decide
// which of several alike remarks is the one that came or went.
#pragma once

#include <vector>

#include "remarks/remark.h"

namespace profpipe::remarks {

struct Differences {
  /// Those that appeared or vanished, by place. A vanished one is on the line that its code has
  /// now.
  std::vector<Remark> remarks;

  /// New missed optimizations, less those that only have other numbers than before.
  size_t regressions = 0;
};

/// Both lists are sorted and distinct.
Differences compare(const std::vector<Remark>& old_remarks, const std::vector<Remark>& new_remarks);

}  // namespace profpipe::remarks

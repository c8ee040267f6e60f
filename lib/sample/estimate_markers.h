// Carries the stream's marks of estimated counts through a sample profile.
#pragma once

#include "names/pool.h"

namespace profpipe::sample {

/// No native format says which counts were estimated, so the model has no place for that. A filter
/// that keeps a line's marks gives these names to the reader and the writer. Each mark then travels
/// as a call target of its name, and is summed like any other. By default, the marks are dropped.
struct EstimateMarkers {
  names::Name samples = names::Name::kNone;  // For the field `estimated`.
  names::Name calls = names::Name::kNone;    // For the field `estimated_calls`.

  static EstimateMarkers intern(names::Pool& pool) {
    return {pool.intern("\n(estimated)").name, pool.intern("\n(estimated calls)").name};
  }

  bool contains(names::Name target) const { return target == samples || target == calls; }
};

}  // namespace profpipe::sample

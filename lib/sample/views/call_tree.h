// A sample profile viewed as a call tree, for flame graphs and pprof.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sample/profile.h"

namespace profpipe::sample {

/// A node stands for one chain of context frames and inlinees. Call sites are not distinguished.
struct CallNode {
  uint32_t parent = kNoBody;
  Name name = Name::kNone;
  uint64_t own = 0;    // The samples on the node's own lines.
  uint64_t total = 0;  // The samples of the node and all its descendants.
};

/// A parent comes before its children. Nodes without samples are left out.
std::vector<CallNode> call_tree(const Profile& profile);

/// The sorted lines "outer;inner COUNT" that flame graph tools read.
std::string folded_stacks(const Profile& profile, const names::Pool& pool);

}  // namespace profpipe::sample

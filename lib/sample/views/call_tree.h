#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sample/profile.h"

namespace profpipe::sample {

/// A chain of contexts and inlining, whatever the call sites.
struct CallNode {
  uint32_t parent = kNoBody;
  Name name = Name::kNone;
  uint64_t own = 0;    // The samples on its lines.
  uint64_t total = 0;  // With those of the nodes below.
};

/// A parent comes before its children. Nodes without samples are left out.
std::vector<CallNode> call_tree(const Profile& profile);

/// The sorted lines "outer;inner COUNT" that flame graph tools read.
std::string folded_stacks(const Profile& profile, const names::Pool& pool);

}  // namespace profpipe::sample

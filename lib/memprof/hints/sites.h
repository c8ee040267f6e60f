// Which contexts the compiler sees together, at one allocation call.
#pragma once

#include <cstdint>
#include <vector>

#include "memprof/hints/site_log.h"
#include "memprof/profile.h"

namespace profpipe::memprof {

enum class Grouping : uint8_t {
  kInline,  // By the frames up to the first that was not inlined in the profiled binary.
  kLeaf,
};

struct Member {
  uint32_t entry;  // In the profile.

  // A function that is both inlined and kept has two calls that match one context. Its
  // allocations go through the more deeply inlined one, so their bytes count only there.
  bool counts_here;
};

struct Site {
  uint32_t depth = 0;  // How many frames its contexts share as the call itself.

  // As LLVM walks them: by the ids of their frames, a stack before those that go on from it, and
  // twins by ordinal.
  std::vector<Member> members;
};

struct Sites {
  std::vector<Site> matched;
  std::vector<Site> unmatched;  // Only with a log.
};

Sites group_sites(const Profile& profile, Grouping grouping);

/// The calls that a compile really had. What the log does not list is grouped by inlining.
Sites logged_sites(const Profile& profile, const SiteLog& log, const Warn& warn);

}  // namespace profpipe::memprof

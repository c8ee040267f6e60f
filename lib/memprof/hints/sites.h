// Groups allocation contexts into sites. A site holds the contexts that the compiler considers
// together at one allocation call.
#pragma once

#include <cstdint>
#include <vector>

#include "memprof/hints/site_log.h"
#include "memprof/profile.h"

namespace profpipe::memprof {

enum class Grouping : uint8_t {
  kInline,  // Group by the frames up to the first that the profiled binary did not inline.
  kLeaf,
};

struct Member {
  uint32_t entry;  // An index into Profile::entries().

  // Whether the context's bytes are counted at this site. A function that is both inlined and
  // emitted out of line has two calls that match one context. The allocations go through the more
  // deeply inlined call, so the bytes count only there.
  bool counts_here;
};

struct Site {
  uint32_t depth = 0;  // The number of leading frames that make up the allocation call.

  // The members are in the order in which LLVM visits them: by frame ids, with a stack before its
  // extensions, and by ordinal among equal stacks.
  std::vector<Member> members;
};

struct Sites {
  std::vector<Site> matched;
  std::vector<Site> unmatched;  // Only logged_sites() finds unmatched sites.
};

Sites group_sites(const Profile& profile, Grouping grouping, unsigned threads = 1);

/// Groups contexts by the calls that a real compile matched. Contexts that the log does not list
/// are unmatched, and are grouped by inlining.
Sites logged_sites(const Profile& profile, const SiteLog& log, const Warn& warn,
                   unsigned threads = 1);

}  // namespace profpipe::memprof

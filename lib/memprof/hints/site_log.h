#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "io/input.h"

namespace profpipe::memprof {

/// What a compile with -memprof-print-match-info says: for the hash of each context that was
/// matched, the numbers of inlined frames of the calls that it was matched to.
struct SiteLog {
  std::string name;
  std::map<uint64_t, std::set<uint32_t>> depths;
};

/// All other lines of the build's log are passed over.
SiteLog read_site_log(io::Input& input);

}  // namespace profpipe::memprof

// Reads the messages that clang prints with -memprof-print-match-info.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "io/input.h"

namespace profpipe::memprof {

/// Maps the hash of each matched context to the inline depths of the calls that it was matched to.
struct SiteLog {
  std::string name;
  std::map<uint64_t, std::set<uint32_t>> depths;
};

/// Reads a build log, ignoring every line that is not a match message.
SiteLog read_site_log(io::Input& input);

}  // namespace profpipe::memprof

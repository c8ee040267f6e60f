// Writes indexed and YAML MemProf profiles through LLVM's libraries.
#pragma once

#include <string>

#include "memprof/options.h"
#include "memprof/profile.h"

namespace profpipe::memprof {

/// Appends the MemProf section to the start of an indexed profile that also has counters.
void append_section(std::string& file, const Profile& profile, const Options& options,
                    const Warn& warn);

/// A whole indexed profile that has only a MemProf section.
std::string encode_memprof(const Profile& profile, const Options& options, const Warn& warn);

std::string memprof_yaml(const Profile& profile, const Warn& warn);

}  // namespace profpipe::memprof

// Writes indexed and YAML MemProf profiles through LLVM's libraries.
#pragma once

#include <string>

#include "memprof/options.h"
#include "memprof/profile.h"

namespace profpipe::memprof {

std::string encode_memprof(const Profile& profile, const Options& options, const Warn& warn);

std::string memprof_yaml(const Profile& profile, const Warn& warn);

}  // namespace profpipe::memprof

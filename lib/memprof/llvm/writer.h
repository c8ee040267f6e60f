// Writes indexed and YAML MemProf profiles through LLVM's libraries.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "memprof/profile.h"

namespace profpipe::memprof {

struct MemProfOptions {
  // If unset, LLVM's default version is used unless the profile needs a later one.
  std::optional<uint64_t> version;
  bool has_full_schema = false;
};

std::string encode_memprof(const Profile& profile, const MemProfOptions& options, const Warn& warn);

std::string memprof_yaml(const Profile& profile, const Warn& warn);

}  // namespace profpipe::memprof

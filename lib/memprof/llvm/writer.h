#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "memprof/profile.h"

namespace profpipe::memprof {

struct MemProfOptions {
  std::optional<uint64_t> version;  // By default LLVM's, unless only a later one holds all.
  bool has_full_schema = false;
};

std::string encode_memprof(const Profile& profile, const MemProfOptions& options, const Warn& warn);

std::string memprof_yaml(const Profile& profile, const Warn& warn);

}  // namespace profpipe::memprof

#pragma once

#include <string>

#include "sample/profile.h"

namespace profpipe::sample {

struct ExtbinaryOptions {
  bool md5 = false;                // Required if a function has no name.
  bool marks_unique_names = true;  // llvm-profdata --use-md5 does not, and clang then misses them.
  bool compress = false;
  bool split_layout = false;
  bool vtables = false;  // LLVM 21 and older cannot read such a file.
};

/// A whole extbinary file. The profile must have no conflicts.
std::string encode_extbinary(const Profile& profile, const names::Pool& pool,
                             const ExtbinaryOptions& options);

/// The older format, which holds only plain functions with names.
std::string encode_binary(const Profile& profile, const names::Pool& pool);

}  // namespace profpipe::sample

#pragma once

#include <string>

#include "sample/profile.h"

namespace profpipe::sample {

struct ExtbinaryOptions {
  bool md5 = false;  // Required if a function has no name.
  // Without this flag, clang strips ".__uniq.N" from a name before it looks the function up.
  bool marks_unique_names = false;
  bool summarizes_by_leaf = true;  // This is the parameter of summarize().
  bool compress = false;
  bool split_layout = false;
  bool vtables = false;  // LLVM 21 and older cannot read such a file.
};

/// Returns a whole extbinary file. The profile must have no checksum conflicts.
std::string encode_extbinary(const Profile& profile, const names::Pool& pool,
                             const ExtbinaryOptions& options);

/// Returns a file in the older binary format, which holds only plain functions with names.
std::string encode_binary(const Profile& profile, const names::Pool& pool);

}  // namespace profpipe::sample

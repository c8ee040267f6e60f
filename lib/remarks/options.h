#pragma once

#include <string>

#include "source/path.h"

namespace profpipe::remarks {

struct Options {
  bool keeps_going = false;      // Whether a bad or cut remark is only warned of.
  std::string build_directory;   // The directory that the compiler ran in.
  source::PrefixMap prefix_map;  // For the paths in SARIF.
};

}  // namespace profpipe::remarks

#pragma once

#include <string>

namespace profpipe::remarks {

struct Options {
  bool keeps_going = false;     // Whether a bad or cut remark is only warned of.
  std::string build_directory;  // The directory that relative paths start from.
};

}  // namespace profpipe::remarks

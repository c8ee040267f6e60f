#pragma once

#include "cli/command.h"
#include "remarks/options.h"

namespace profpipe::remarks {

inline void add_read_options(cli::Command& command, Options& options) {
  command.flag("keep-going", "Skip remarks that are bad or cut short, with a warning.",
               options.keeps_going);
  command.option("build-dir", "DIR", "Put DIR before the relative paths in remarks.",
                 options.build_directory);
}

}  // namespace profpipe::remarks

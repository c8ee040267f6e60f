#pragma once

#include "cli/command.h"
#include "remarks/options.h"
#include "source/command_line.h"

namespace profpipe::remarks {

inline void add_read_options(cli::Command& command, Options& options) {
  command.flag("keep-going", "Skip remarks that are bad or cut short, with a warning.",
               options.keeps_going);
  command.option("build-dir", "DIR", "Resolve the relative paths in remarks from DIR.",
                 options.build_directory);
}

inline void add_sarif_options(cli::Command& command, Options& options) {
  source::add_prefix_map_option(command, "In SARIF, spell the paths below OLD from NEW.",
                                options.prefix_map);
}

}  // namespace profpipe::remarks

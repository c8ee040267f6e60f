// The command-line options for perf recordings.
#pragma once

#include "cli/command.h"
#include "sample/perf/options.h"

namespace profpipe::sample::perf {

inline void add_read_options(cli::Command& command, Options& options) {
  command.option("event", "NAME", "Use the samples of this event of a perf recording.",
                 options.event);
  command.flag("skip-symbolization", "Write a recording's counts by address, and no profile.",
               options.skips_symbolization);
}

}  // namespace profpipe::sample::perf

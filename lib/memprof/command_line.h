// The command-line options for MemProf profiles and hints.
#pragma once

#include "cli/command.h"
#include "memprof/hints/settings.h"
#include "memprof/options.h"

namespace profpipe::memprof {

void add_file_options(cli::Command& command, Options& options);

/// Adds each setting of LLVM's matching pass, under a short name and under LLVM's.
void add_hint_options(cli::Command& command, Settings& settings);

}  // namespace profpipe::memprof

// The parts of llvm-profdata's command line that belong to no kind of record.
#pragma once

#include "cli/command.h"

namespace profpipe::merge {

/// Adds the options that llvm-profdata accepts but that change nothing in a sample profile, so that
/// its command lines work as they are.
void add_ignored_options(cli::Command& command);

}  // namespace profpipe::merge

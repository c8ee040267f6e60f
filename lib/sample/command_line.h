// The options for sample profiles that several filters share, spelled as llvm-profdata spells them.
#pragma once

#include "cli/command.h"
#include "sample/native.h"

namespace profpipe::sample {

void add_read_options(cli::Command& command, Flags& assumed);

/// --on-conflict and --allow-empty, which other kinds of profile take too.
void add_merging_options(cli::Command& command, WriteOptions& options);

/// What goes into one of LLVM's sample files, and how.
void add_file_options(cli::Command& command, WriteOptions& options);
void add_reshaping_options(cli::Command& command, Reshaping& how);

}  // namespace profpipe::sample

// The command-line options for instrumented profiles, spelled as llvm-profdata spells them.
#pragma once

#include "cli/command.h"
#include "instr/options.h"

namespace profpipe::instr {

void add_read_options(cli::Command& command, Options& options);

/// Adds the options that say what goes into a text or indexed profile.
void add_file_options(cli::Command& command, Options& options);

void add_indexed_options(cli::Command& command, Options& options);

}  // namespace profpipe::instr

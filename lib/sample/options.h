// The options for sample profiles that several filters share, spelled as llvm-profdata spells them.
#pragma once

#include "cli/command.h"
#include "sample/native.h"

namespace profpipe::sample {

void add_read_options(cli::Command& command, Flags& assumed);
void add_write_options(cli::Command& command, WriteOptions& options);

}  // namespace profpipe::sample

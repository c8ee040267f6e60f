// The command-line options for sample profiles, spelled as llvm-profdata spells them.
#pragma once

#include "cli/command.h"
#include "sample/options.h"

namespace profpipe::sample {

void add_read_options(cli::Command& command, Options& options);

/// Adds the options that say what goes into one of LLVM's sample files, and how.
void add_file_options(cli::Command& command, Options& options);

void add_reshaping_options(cli::Command& command, Options& options);

/// Throws UsageError if an option cannot work on one shard, or needs a native output.
void check_merge_options(const Options& options, bool is_sharded, bool writes_stream);

}  // namespace profpipe::sample

// The options that the table of formats gives to ingest, emit and merge.
#pragma once

#include <utility>
#include <vector>

#include "cli/command.h"
#include "kinds/formats.h"

namespace profpipe::kinds {

/// Adds the options for reading every format.
void add_read_options(cli::Command& command, Options& options);

/// Adds the options for writing some formats, and remembers which format takes which.
class WriteOptions {
 public:
  WriteOptions(cli::Command& command, Options& options, const std::vector<const Format*>& formats);

  /// Throws UsageError if an option was given that `format` does not take.
  void refuse_others(const Format& format) const;

 private:
  const cli::Command& command_;
  std::vector<std::pair<OptionGroup, cli::Command::Group>> groups_;
};

/// Adds --format, which chooses among all the formats that can be written, and returns those.
std::vector<const Format*> add_format_option(cli::Command& command, const Format*& chosen);

}  // namespace profpipe::kinds

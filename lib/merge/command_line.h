// The parts of llvm-profdata's command line that belong to no kind of record.
#pragma once

#include "cli/command.h"
#include "kinds/formats.h"

namespace profpipe::merge {

/// The flags that choose a kind of profile and its encoding. Of each sort, the last one counts.
class OutputFlags {
 public:
  explicit OutputFlags(cli::Command& command);
  OutputFlags(const OutputFlags&) = delete;
  OutputFlags& operator=(const OutputFlags&) = delete;

  /// Null if none was given.
  const kinds::Format* format() const;

 private:
  std::string_view kind_;
  std::string_view encoding_;
};

/// Adds the options that llvm-profdata accepts but that change nothing in what merge writes, so
/// that its command lines work as they are.
void add_ignored_options(cli::Command& command);

}  // namespace profpipe::merge

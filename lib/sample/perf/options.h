// The options that decide how perf recordings become a profile.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "support/error.h"

namespace profpipe::sample::perf {

class Binary;

struct Options {
  /// The event whose samples are used. If this is empty, the most useful one is chosen.
  std::string event;

  /// Whether to write the counts of addresses in place of a profile.
  bool skips_symbolization = false;

  /// Opens the files that --binary names. Every filter with the table of formats links the
  /// importer, but only the one that sets this links LLVM's disassemblers.
  std::vector<std::unique_ptr<Binary>> (*open_binaries)(const std::vector<std::string>& paths,
                                                        const Warn& warn) = nullptr;
};

}  // namespace profpipe::sample::perf

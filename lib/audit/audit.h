// weak-audit: finds functions whose definition the linker may replace and whose bodies differ
// between modules, and relates the conflicts in a profile to them.
#pragma once

#include <string>
#include <vector>

#include "support/error.h"

namespace profpipe::audit {

struct Options {
  std::vector<std::string> inputs;
  std::string output;
  bool writes_stream = false;
  bool checks = false;  // If set, any finding throws CheckFailed after the report is written.
};

void run(const Options& options, const Warn& warn);

}  // namespace profpipe::audit

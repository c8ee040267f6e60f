#pragma once

#include <string>
#include <vector>

#include "support/error.h"

namespace profpipe::audit {

struct Options {
  std::vector<std::string> inputs;
  std::string output;
  bool writes_stream = false;
  bool checks = false;  // Then a finding throws CheckFailed, after the whole report is written.
};

void run(const Options& options, const Warn& warn);

}  // namespace profpipe::audit

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/error.h"

namespace profpipe::audit {

struct PinOptions {
  std::string input;
  std::string output;
  std::optional<bool> writes_text;  // By default, as the output's name says, or as the input is.
  std::vector<std::string> only;    // Streams of weak-variants records.
};

/// Marks the definitions that are weak for the linker noinline.
void pin_weak(const PinOptions& options, const Warn& warn);

}  // namespace profpipe::audit

// pin-weak: keeps weak functions from being inlined, so that only the copy that the linker selects
// runs and updates its counters.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/error.h"

namespace profpipe::audit {

struct PinOptions {
  std::string input;
  std::string output;
  /// If unset, the format follows the extension of the output, or else the format of the input.
  std::optional<bool> writes_text;
  std::vector<std::string> only;  // Streams of weak-variants records.
};

/// Marks the definitions that are weak for the linker noinline.
void pin_weak(const PinOptions& options, const Warn& warn);

}  // namespace profpipe::audit

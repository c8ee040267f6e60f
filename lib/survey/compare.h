#pragma once

#include <string>

#include "support/error.h"

namespace profpipe::survey {

struct CompareOptions {
  std::string before;
  std::string after;
  std::string output;
  bool writes_text = false;
  size_t top = 10;
  bool fails_on_regression = false;
};

/// Writes what differs between the remarks, and between the samples, of two streams.
void compare(const CompareOptions& options, const Warn& warn);

}  // namespace profpipe::survey

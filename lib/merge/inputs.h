#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/error.h"

namespace profpipe::merge {

struct WeightedInput {
  std::string path;
  uint64_t weight = 1;
};

/// Parses "WEIGHT,FILE", or throws UsageError.
WeightedInput parse_weighted(const std::string& text);

/// The inputs as the command line names them.
struct InputList {
  std::vector<std::string> files;
  std::vector<WeightedInput> weighted;
  std::vector<std::string> lists;  // Files of "[WEIGHT,]FILE" lines.
};

/// Every file to read, in llvm-profdata's order: plain, weighted, listed. A directory stands for
/// the files below it, and no input at all for standard input.
std::vector<WeightedInput> expand(const InputList& list, const Warn& warn);

}  // namespace profpipe::merge

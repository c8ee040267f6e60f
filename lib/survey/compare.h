#pragma once

#include <string>
#include <vector>

#include "source/path.h"
#include "support/error.h"

namespace profpipe::survey {

struct CompareOptions {
  std::string before;
  std::string after;
  std::string output;
  bool writes_text = false;
  size_t top = 10;
  bool fails_on_regression = false;
  bool includes_bookkeeping = false;
  source::PrefixMap prefix_map;
  std::vector<std::string> diffs;
  unsigned threads = 1;
};

/// Writes what differs between two streams, for each kind that can be compared.
void compare(const CompareOptions& options, const Warn& warn);

}  // namespace profpipe::survey

// How often each source line of an instrumented function ran.
#pragma once

#include <vector>

#include "symbols/flow.h"

namespace profpipe::symbols {

struct LineCount {
  Name file;
  uint32_t line;
  uint64_t count;
};

/// A line ran as often as its hottest block. Each copy of an inlined line has an element of its
/// own, and the line of an inlined call counts how often that copy was entered.
std::vector<LineCount> count_lines(const CounterLayout& layout, const Flow& flow);

}  // namespace profpipe::symbols

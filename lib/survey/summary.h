#pragma once

#include <string>
#include <vector>

#include "kind/tables.h"

namespace profpipe::survey {

/// What is in the streams: records by kind, and then the tables of each kind.
std::vector<kind::Table> summarize(const std::vector<std::string>& paths, unsigned threads,
                                   const Warn& warn);

}  // namespace profpipe::survey

#pragma once

#include <string>
#include <vector>

#include "stream/tally.h"

namespace profpipe::merge {

/// What is in the streams: records by kind, and then the tables of each kind.
std::vector<stream::Table> summarize(const std::vector<std::string>& paths, const Warn& warn);

}  // namespace profpipe::merge

#pragma once

#include <string>
#include <vector>

#include "stream/tally.h"

namespace profpipe::merge {

/// What is in the streams: records by kind, and then the distinct remarks in several ways.
std::vector<stream::Tally> summarize(const std::vector<std::string>& paths);

}  // namespace profpipe::merge

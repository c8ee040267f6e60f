#pragma once

#include <string>
#include <vector>

#include "survey/tables.h"

namespace profpipe::survey {

/// What is in the streams: records by kind, and then the tables of each kind.
std::vector<Table> summarize(const std::vector<std::string>& paths, const Warn& warn);

}  // namespace profpipe::survey

#pragma once

#include <string>

#include "memprof/hints/report.h"

namespace profpipe::memprof {

/// For a person: the totals, and then the sweep or the largest sites.
std::string format_report(const Report& report, const Warn& warn);

}  // namespace profpipe::memprof

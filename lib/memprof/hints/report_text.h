// The human-readable form of a hint report.
#pragma once

#include <string>

#include "memprof/hints/report.h"

namespace profpipe::memprof {

/// Formats the totals, followed by either the threshold sweep or the largest sites.
std::string format_report(const Report& report, const Warn& warn);

}  // namespace profpipe::memprof

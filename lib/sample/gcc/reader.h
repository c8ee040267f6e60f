// Reads the sample profiles that create_gcov writes for GCC's -fauto-profile. LLVM's reader knows
// only create_gcov's default version, which no release of GCC takes, and does not check indexes.
//
// A file is a header and a series of tagged sections, in 32-bit little-endian words. GCC 5 to 11
// take version 1. Version 2, from GCC 12 on, measures strings in bytes and not in words. Version 3
// adds a summary, a source file for each name and a timestamp for each function.
#pragma once

#include <string>
#include <string_view>

#include "sample/function.h"
#include "support/error.h"

namespace profpipe::sample {

/// Reads the whole file called `name`. A body's total is the sum of the lines below it.
void read_gcc(std::string_view file, const std::string& name, names::Interner& names, Sink& sink,
              const Warn& warn);

}  // namespace profpipe::sample

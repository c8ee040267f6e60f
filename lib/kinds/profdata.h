// An indexed profile is the one format that holds two kinds: counters, and a MemProf section.
#pragma once

#include "kind/conversion.h"
#include "kinds/options.h"

namespace profpipe::kinds {

/// Whether an indexed profile has a MemProf section.
bool has_memprof_section(io::Input& input);

void emit_profdata(const Options& options, const kind::Emission& emission);

}  // namespace profpipe::kinds

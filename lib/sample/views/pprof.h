#pragma once

#include <string>

#include "sample/profile.h"
#include "symbols/definitions.h"

namespace profpipe::sample {

/// A gzipped profile.proto with one sample for each line that has any. A function that
/// `definitions` has gets its file and true line numbers; any other, its offsets.
std::string encode_pprof(const Profile& profile, const names::Pool& pool,
                         const symbols::Definitions& definitions);

}  // namespace profpipe::sample

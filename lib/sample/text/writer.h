#pragma once

#include "io/output.h"
#include "sample/profile.h"

namespace profpipe::sample {

/// Writes LLVM's text format. `mark_flat` adds "!Flat" to functions without inlinees.
/// Throws, before it writes anything, if a name would not read back as itself.
void write_text(const Profile& profile, const names::Pool& pool, bool mark_flat,
                io::Output& output);

}  // namespace profpipe::sample

#pragma once

#include "instr/profile.h"
#include "io/output.h"

namespace profpipe::instr {

/// Writes LLVM's text format, which has no room for binary ids. `profile` must have no conflicts.
/// Throws, before it writes anything, if a name would not read back as itself.
void write_text(const Profile& profile, const names::Pool& pool, io::Output& output,
                const Warn& warn);

}  // namespace profpipe::instr

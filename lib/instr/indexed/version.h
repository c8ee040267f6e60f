#pragma once

#include "instr/options.h"
#include "instr/profile.h"

namespace profpipe::instr {

/// The version of the indexed format in which to write a profile. Warns of what that version cannot
/// hold, and if it makes the front end compute other hashes than those in the profile.
unsigned choose_indexed_version(const Profile& profile, const names::Pool& pool,
                                IndexedVersion wanted, const Warn& warn);

}  // namespace profpipe::instr

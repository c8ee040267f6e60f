// Records with one name and hash but different layouts. They come from builds with different
// options, or from bodies whose hashes collide. A stream holds them all, and a file only one.
#pragma once

#include "instr/profile.h"
#include "kind/sum.h"

namespace profpipe::instr {

/// Leaves one record for each name and hash, with a warning. As in llvm-profdata, another record
/// with as many counters still adds those. Under OnConflict::kFail, throws CheckFailed instead.
void settle_conflicts(Profile& profile, const kind::Context& context);

}  // namespace profpipe::instr

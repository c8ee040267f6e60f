// LLVM's writer knows only its own version and one other, needs a copy of every record, and cannot
// write to a pipe. This one gives the same bytes for that version.
#pragma once

#include <functional>
#include <string>

#include "instr/profile.h"

namespace profpipe::instr {

/// Appends a MemProf section to a file. The section holds offsets, so it cannot be made elsewhere.
using AppendMemProf = std::function<void(std::string& file)>;

/// A whole indexed profile. `profile` must have no conflicts. `append_memprof` may be null.
std::string encode_indexed(const Profile& profile, const names::Pool& pool, unsigned version,
                           const AppendMemProf& append_memprof = nullptr);

}  // namespace profpipe::instr

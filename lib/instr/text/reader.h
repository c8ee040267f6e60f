#pragma once

#include "instr/profile.h"
#include "io/input.h"
#include "kind/sum.h"

namespace profpipe::instr {

/// Reads LLVM's text format a function at a time. Text without a directive is from the front end.
Metadata read_text(io::Input& input, const kind::Source& source, const RecordVisitor& visit);

}  // namespace profpipe::instr

// LLVM's reader of indexed profiles follows offsets without looking at the file's size, and builds
// several vectors for each record. This one checks every size and reuses its memory.
#pragma once

#include "instr/binary/file.h"
#include "instr/profile.h"
#include "kind/sum.h"

namespace profpipe::instr {

/// Reads all but the MemProf section.
Metadata read_indexed(const File& file, const kind::Source& source, const RecordVisitor& visit);

}  // namespace profpipe::instr

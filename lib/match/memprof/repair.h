// Repairs a MemProf profile, by renaming the frames of its contexts and moving them to the lines
// and columns that their calls now have.
//
// A context is kept even if some of its frames are lost. Without it, an allocation that is hot
// through that context could seem to be always cold.
#pragma once

#include <memory>

#include "match/repair.h"

namespace profpipe::match {

std::unique_ptr<Repair> make_memprof_repair(const RepairContext& context);

}  // namespace profpipe::match

// Repairs an instrumented profile. Its counters mean something only with the control flow that they
// were laid out on, so without the old build's layouts a record can only be renamed. With them:
//
//  1. The old count of every block and edge is recovered (profiled.h).
//  2. Each new function finds its old records (succession.h). One whose code is the same keeps
//  them.
//  3. In the others, each branch, switch, select and value site takes what its old version
//  measured,
//     wherever that was inlined (transfer.h).
//  4. That gives the frequency of each block (frequencies.h), and with the entry count (entries.h)
//     a flow in whole numbers (rounding.h), from which the new counters are read.
#pragma once

#include <memory>

#include "match/repair.h"

namespace profpipe::match {

std::unique_ptr<Repair> make_instr_repair(const RepairContext& context);

}  // namespace profpipe::match

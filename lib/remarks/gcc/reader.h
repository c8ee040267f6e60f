// Reads the records of gcc -fsave-optimization-record as remarks. profpipe-ingest(1) has the rules.
#pragma once

#include <functional>

#include "io/input.h"
#include "remarks/remark.h"
#include "support/error.h"

namespace profpipe::remarks {

/// If `skip` is given, a fault is passed to it and ends the file, but is no error.
void read_gcc_record(io::Input& input, const std::function<void(Remark&)>& visit, const Warn& skip);

}  // namespace profpipe::remarks

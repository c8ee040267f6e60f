#pragma once

#include <string>

#include "remarks/remark.h"

namespace profpipe::remarks {

/// Appends a record, laid out as clang does it.
void append_yaml(const Remark& remark, std::string& out);

}  // namespace profpipe::remarks

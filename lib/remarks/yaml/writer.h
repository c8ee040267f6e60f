#pragma once

#include <string>

#include "remarks/remark.h"

namespace profpipe::remarks {

/// Appends `remark` as a YAML document, formatted as clang formats it.
void append_yaml(const Remark& remark, std::string& out);

}  // namespace profpipe::remarks

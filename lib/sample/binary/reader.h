#pragma once

#include <string>
#include <string_view>

#include "sample/function.h"

namespace profpipe::sample {

/// Reads a whole extbinary file, which messages call `name`. Nothing keeps pointing into `file`.
void read_extbinary(std::string_view file, const std::string& name, names::Interner& names,
                    Sink& sink);

/// Reads a whole file in the older binary format. That format stores no flags, so the caller
/// supplies `flags`.
void read_binary(std::string_view file, const std::string& name, names::Interner& names, Sink& sink,
                 Flags flags = 0);

}  // namespace profpipe::sample

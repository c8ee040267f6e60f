#pragma once

#include <string>
#include <string_view>

#include "sample/function.h"

namespace profpipe::sample {

/// Reads a whole extbinary file, which messages call `name`. Nothing keeps pointing into `file`.
void read_extbinary(std::string_view file, const std::string& name, names::Interner& names,
                    Sink& sink);

/// The same for the older binary format, which cannot say what `flags` its functions have.
void read_binary(std::string_view file, const std::string& name, names::Interner& names, Sink& sink,
                 Flags flags = 0);

}  // namespace profpipe::sample

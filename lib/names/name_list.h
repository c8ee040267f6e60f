#pragma once

#include <functional>
#include <string_view>

#include "io/input.h"

namespace profpipe::names {

/// Visits the names in a plain list, one per line, or in nm's output. `type` is nm's symbol type
/// letter, or 0 if there is none.
void read_name_list(io::Input& input,
                    const std::function<void(std::string_view name, char type)>& visit);

}  // namespace profpipe::names

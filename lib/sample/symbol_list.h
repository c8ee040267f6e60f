#pragma once

#include <string>
#include <vector>

#include "names/pool.h"

namespace profpipe::sample {

/// Reads the functions of a binary for the profile symbol list. The file is a list of names, the
/// output of nm, or a stream of `symbol` or `sample-symbol` records.
std::vector<names::Name> read_symbol_list(const std::string& path, names::Pool& pool);

}  // namespace profpipe::sample

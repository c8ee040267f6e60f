#pragma once

#include <functional>

#include "io/error.h"
#include "io/input.h"
#include "remarks/remark.h"

namespace profpipe::remarks {

/// Reads remark YAML a record at a time. A record that is bad or cut short is an error; or, if
/// `skip` is given, that hears of it and the reading goes on.
void read_yaml(io::Input& input, const std::function<void(Remark&)>& visit, const Warn& skip = {});

}  // namespace profpipe::remarks

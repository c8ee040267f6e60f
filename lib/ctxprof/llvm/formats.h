// Contextual profiles in LLVM's bitstream and YAML.
#pragma once

#include <functional>
#include <string>

#include "ctxprof/forest.h"
#include "io/format.h"

namespace profpipe::ctxprof {

/// Visits each profile in the input: files may have been joined with cat.
void read_ctxprof(io::Input& input, io::Format format,
                  const std::function<void(const Forest&)>& visit);

/// `forest` must be sorted, with one shape for each GUID.
std::string encode_ctxprof(const Forest& forest);
std::string ctxprof_yaml(const Forest& forest);

}  // namespace profpipe::ctxprof

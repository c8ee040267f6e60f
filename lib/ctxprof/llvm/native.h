// Contextual profiles in LLVM's bitstream and YAML.
#pragma once

#include <functional>
#include <string>

#include "ctxprof/forest.h"
#include "io/format.h"

namespace profpipe::ctxprof {

/// Visits each profile in the input. There can be several if files were concatenated.
void read_ctxprof(io::Input& input, io::Format format,
                  const std::function<void(const Forest&)>& visit);

/// `forest` must be sorted and have one counter layout for each GUID.
std::string encode_ctxprof(const Forest& forest);
std::string ctxprof_yaml(const Forest& forest);

}  // namespace profpipe::ctxprof

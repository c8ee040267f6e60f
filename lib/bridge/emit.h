#pragma once

#include <string>
#include <vector>

#include "bridge/memprof_writer.h"
#include "merge/merge.h"

namespace profpipe::bridge {

struct EmitOptions {
  merge::Options merging;  // The inputs, the output, and all about samples.
  MemProfOptions memprof;
};

using Emitter = void (*)(const EmitOptions& options, const Warn& warn);

/// By the name of the format.
std::vector<std::pair<std::string, Emitter>> emitters();

}  // namespace profpipe::bridge

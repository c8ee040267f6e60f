#pragma once

#include <string>
#include <vector>

#include "memprof/llvm/writer.h"
#include "merge/merge.h"

namespace profpipe::kinds {

struct EmitOptions {
  merge::Options merging;  // The inputs, the output, and all about samples.
  memprof::MemProfOptions memprof;
};

struct Emitter {
  void (*emit)(const EmitOptions& options, const Warn& warn) = nullptr;
  bool takes_file_options = false;
  bool takes_reshaping = false;
  bool takes_memprof_options = false;
};

/// By the name of the format.
std::vector<std::pair<std::string, Emitter>> emitters();

}  // namespace profpipe::kinds

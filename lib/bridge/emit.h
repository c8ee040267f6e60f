#pragma once

#include <cstdint>

#include "bridge/memprof_writer.h"
#include "merge/merge.h"

namespace profpipe::bridge {

enum class EmitFormat : uint8_t {
  kText,
  kExtbinary,
  kRemarks,
  kMemProf,
  kMemProfYaml,
  kCtxProf,
  kCtxProfYaml
};

struct EmitOptions {
  EmitFormat format = EmitFormat::kText;
  merge::Options merging;  // The inputs, the output, and all about samples.
  MemProfOptions memprof;
};

void emit(const EmitOptions& options, const Warn& warn);

}  // namespace profpipe::bridge

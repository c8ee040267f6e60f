// Summing many inputs: what merge does, and what emit does before it writes a profile.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "kind/shard.h"
#include "merge/inputs.h"
#include "sample/native.h"
#include "support/error.h"

namespace profpipe::merge {

enum class FailureMode : uint8_t {
  kAny,   // A bad input fails the run.
  kAll,   // Bad inputs are skipped, unless all are bad.
  kWarn,  // Bad inputs are skipped.
};

struct Options {
  std::string filter = "merge";  // For the progress line.
  InputList inputs;
  bool accepts_native = true;
  sample::Flags assumed = 0;
  FailureMode failure_mode = FailureMode::kAny;
  unsigned threads = 1;
  kind::Shard shard;

  std::string output = "-";
  std::optional<sample::NativeFormat> format;  // Without one, a stream.
  bool inherits_partial = true;
  sample::WriteOptions samples;
};

void run(const Options& options, const Warn& warn);

}  // namespace profpipe::merge

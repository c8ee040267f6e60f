// Parses the lines that `perf script` prints. Its -F option chooses their fields, and nothing in
// the text says which were chosen, so each field is told by its shape and its neighbours.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "sample/perf/attribution/observations.h"

namespace profpipe::sample::perf {

/// A sample, or one frame of its call chain. At its fullest it reads
/// `COMMAND PID/TID [CPU] TIME: PERIOD EVENT: IP SYMBOL (FILE) FROM/TO/FLAGS...`.
struct ScriptSample {
  std::optional<uint32_t> task;  // A pid, or a tid if the line has only one number.
  uint64_t period = 1;
  std::string_view event;
  std::optional<uint64_t> ip;
  std::string_view path;
  std::vector<Branch> branches;
};

/// Returns false if the line is not a sample. `sample` keeps its memory from call to call.
bool parse_sample(std::string_view line, ScriptSample& sample);

/// Parses a line of a call chain, or any other that starts with the address.
bool parse_frame(std::string_view line, ScriptSample& frame);

// These take what follows the name of the record, such as PERF_RECORD_MMAP2, and return nothing if
// it is malformed.

std::optional<Mmap> parse_mmap(std::string_view text);

/// Parses "(PID:TID):(PARENT:TID)", which describes both a fork and an exit.
std::optional<Fork> parse_task(std::string_view text);

/// Parses " exec: NAME:PID/TID".
std::optional<Exec> parse_exec(std::string_view text);

}  // namespace profpipe::sample::perf

// The options that decide how instrumented profiles are read and written.
#pragma once

#include <string>
#include <vector>

#include "instr/profile.h"
#include "instr/raw/correlation.h"

namespace profpipe::instr {

/// Which version of the indexed format to write.
enum class IndexedVersion : uint8_t {
  kDefault = 0,   // 13, or 12 if the front end's hashes need it.
  kOfInputs = 1,  // The newest that the compiler of the raw inputs is sure to read.
  k7 = 7,
  k11 = 11,
  k12 = 12,
  k13 = 13,
};

struct Options {
  /// The programs that hold the names and hashes of correlated raw profiles.
  std::vector<std::string> programs;

  /// It is set along with the options that name those programs, so that a filter without them does
  /// not link LLVM's readers of object files and DWARF.
  Correlate correlate = nullptr;

  TraceLimits trace_limits;
  bool keeps_vtable_names = true;
  IndexedVersion indexed_version = IndexedVersion::kDefault;
};

}  // namespace profpipe::instr

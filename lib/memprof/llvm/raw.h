// Parses raw MemProf profiles. LLVM's own parser does no bounds checking.
#pragma once

#include <llvm/ProfileData/MemProfReader.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace profpipe::memprof {

/// The code of a program or shared library, as it was mapped into the profiled process.
struct Segment {
  uint64_t start;
  uint64_t end;
  std::string build_id;

  bool operator==(const Segment&) const = default;
};

struct RawProfile {
  std::vector<Segment> segments;  // The program comes first.

  // Both are keyed by the runtime's stack id.
  llvm::MapVector<uint64_t, llvm::memprof::MemInfoBlock> blocks;
  llvm::memprof::CallStackMap stacks;

  bool had_histograms = false;  // The blocks are stored without them.
};

/// Parses the profile called `name`. A process that dumps its profile several times appends to one
/// file, and those dumps are summed.
RawProfile parse_raw(std::string_view bytes, const std::string& name);

}  // namespace profpipe::memprof

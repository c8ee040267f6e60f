// Symbolizes raw MemProf profiles with any number of programs and shared libraries. LLVM's reader
// takes one binary, and discards the source locations that it looks up.
#pragma once

#include <llvm/ProfileData/MemProfYAML.h>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "memprof/llvm/raw.h"
#include "names/pool.h"
#include "support/error.h"

namespace profpipe::memprof {

struct SourceLine {
  std::string file;
  uint32_t line = 0;
};

/// Source lines keyed by a frame's GUID, line offset and column.
using SourceLines = std::map<std::tuple<uint64_t, uint32_t, uint32_t>, SourceLine>;

struct SymbolizedProfile {
  std::vector<llvm::memprof::GUIDMemProfRecordPair> records;
  SourceLines source_lines;
};

class Symbolizer {
 public:
  /// The binaries are opened when the first profile needs them.
  Symbolizer(const std::vector<std::string>& paths, const Warn& warn);
  ~Symbolizer();

  /// Symbolizes the profile called `name` with each binary whose build ID it lists, and interns the
  /// function names in `pool`. Throws if there is no such binary.
  SymbolizedProfile symbolize(RawProfile profile, const std::string& name, names::Pool& pool);

  /// Warns of each binary that none of the profiles listed.
  void finish() const;

 private:
  class Binary;

  std::vector<std::pair<Binary*, const Segment*>> binaries_of(const RawProfile& profile,
                                                              const std::string& name);

  const std::vector<std::string>& paths_;
  const Warn& warn_;
  std::vector<std::unique_ptr<Binary>> binaries_;
};

}  // namespace profpipe::memprof

// Looks addresses up in DWARF. A compilation unit is parsed when the first address falls in it, so
// the cost follows the code that was sampled and not the size of the binary.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "sample/perf/binary.h"
#include "sample/perf/llvm/elf_file.h"
#include "support/error.h"

namespace profpipe::sample::perf {

class DebugInfo {
 public:
  /// Split DWARF is looked for where the units say, and in `package`.
  DebugInfo(const ElfFile& file, const std::string& package, bool is_flow_sensitive,
            const Warn& warn);
  ~DebugInfo();

  /// Returns the function at `address` with its name and parts, or with no parts if there is none.
  /// A part is returned only once.
  BinaryFunction take_function(uint64_t address);

  SourceLine line_at(uint64_t address);

 private:
  class Reader;

  std::unique_ptr<Reader> reader_;
};

/// Removes the suffixes that llvm-profgen removes. Unlike names::profile_name(), this keeps a
/// function such as f.cold.1 apart, whose lines do not count from those of f.
std::string_view canonical_name(std::string_view name);

}  // namespace profpipe::sample::perf

// A function that the linker may replace, and whose bodies or profiles disagree.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "symbols/symbol.h"

namespace profpipe::audit {

struct Variant {
  symbols::Body body;
  std::string linkage;
  uint64_t checksum = 0;  // Of its probes, if known.
  std::vector<std::string> modules = {};
};

/// One side of a conflict in a profile: a number of counters, or else a checksum.
struct Sighting {
  uint64_t counters = 0;
  uint64_t checksum = 0;
  uint64_t weight = 0;  // Entries, or samples.
  std::string source;
};

struct Finding {
  uint64_t guid = 0;
  std::string function;  // Empty if no module has it.
  std::string demangled;
  std::string file;
  uint32_t line = 0;
  std::vector<Variant> variants;
  std::vector<Sighting> conflict;

  /// "control-flow" and "calls" as they apply, else "body" or "unwinding"; nothing for a single
  /// variant.
  std::vector<std::string_view> differences() const;
  bool can_be_inlined() const;
  std::string_view advice() const;
};

/// "2 blocks, 1 call, linkonce_odr".
std::string describe(const Variant& variant);

/// "4 counters, entered 3 times", and which variant that is if the modules tell.
std::string describe(const Sighting& sighting, const Finding& finding);

}  // namespace profpipe::audit

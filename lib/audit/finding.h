// A finding is a function that the linker may replace and whose bodies or profiles disagree.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "symbols/symbol.h"

namespace profpipe::audit {

struct Definition {
  std::string file;
  uint32_t line = 0;

  auto operator<=>(const Definition&) const = default;
};

/// One distinct body of the function, and the modules that contain it.
struct Variant {
  symbols::Body body;
  std::string linkage;
  uint64_t checksum = 0;  // The CFG checksum of its probes, or 0 if unknown.
  std::vector<std::string> modules = {};
  std::set<Definition> definitions = {};  // Empty without debug information.
};

/// One of the conflicting versions of a function in a profile. A contextual profile identifies it
/// by its number of counters, a probe-based profile by its checksum, and an instrumented profile by
/// its hash.
struct ProfiledVersion {
  uint64_t counters = 0;
  uint64_t checksum = 0;
  uint64_t weight = 0;  // The entry count, the number of samples, or the sum of the counters.
  std::string source;
  std::optional<uint64_t> hash = {};
};

struct Finding {
  uint64_t guid = 0;
  std::string function;  // Empty if no input names it.
  std::string demangled;
  std::string file;
  uint32_t line = 0;
  std::vector<Variant> variants;
  std::vector<ProfiledVersion> conflict;

  /// How the variants differ: "control-flow", "calls" or both, or otherwise "body" or "unwinding".
  /// Empty if there is only one variant.
  std::vector<std::string_view> differences() const;
  bool can_be_inlined() const;
  std::string_view advice() const;
};

/// Describes a variant, as in "2 blocks, 1 call, linkonce_odr".
std::string describe(const Variant& variant);

/// Describes a version, as in "4 counters, entered 3 times", and names the variants that match it.
std::string describe(const ProfiledVersion& version, const Finding& finding);

}  // namespace profpipe::audit

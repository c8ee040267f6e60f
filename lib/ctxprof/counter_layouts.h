// One GUID with different numbers of counters: bodies of a weak function that were inlined before
// the linker chose one, or two builds. Their counters mean different blocks.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "ctxprof/profile.h"
#include "kind/policy.h"

namespace profpipe::ctxprof {

/// An input's number, and a line in it or 0.
struct Origin {
  size_t input = 0;
  uint64_t line = 0;
};

struct CounterLayout {
  size_t counters = 0;
  uint64_t entries = 0;  // Its weight.

  // Where it first stands, and in the last input that has it.
  Origin origin;
  size_t position = 0;
  size_t last_input = 0;
};

struct Conflict {
  uint64_t guid = 0;
  std::vector<CounterLayout> layouts;  // The fewest counters first.
};

class CounterLayouts {
 public:
  void add(const Forest& forest, uint64_t weight, Origin origin);
  void absorb(const CounterLayouts& other);

  /// By GUID.
  std::vector<Conflict> conflicts() const;

 private:
  void add(uint64_t guid, const CounterLayout& layout);

  std::unordered_map<uint64_t, llvm::SmallVector<CounterLayout, 1>> by_guid_;
};

/// "FILE:LINE", and the last input if that is another.
std::string source_of(const CounterLayout& layout, const std::vector<std::string>& inputs);

/// Warns of each, and under kFail throws CheckFailed.
void report_conflicts(const std::vector<Conflict>& conflicts, kind::OnConflict rule,
                      const Labels& labels, const std::vector<std::string>& inputs,
                      const Warn& warn);

/// Leaves one shape for each GUID, and warns of what is set aside. A node of another shape goes
/// with all below it, since its call sites mean other calls. Of equally heavy shapes the smaller
/// stays.
void settle_conflicts(Forest& forest, const std::vector<Conflict>& conflicts, kind::OnConflict rule,
                      const Warn& warn);

}  // namespace profpipe::ctxprof

// Finds and resolves counter layout conflicts, in which one GUID has different numbers of counters.
// A conflict comes from mixing two builds, or from different bodies of a weak function that were
// inlined before the linker chose one. The counters of the two layouts belong to different basic
// blocks, so they cannot be added.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "ctxprof/profile.h"
#include "kind/policy.h"

namespace profpipe::ctxprof {

/// The index of an input and a line number in it. The line is 0 if the input has no lines.
struct Origin {
  size_t input = 0;
  uint64_t line = 0;
};

struct CounterLayout {
  size_t counters = 0;
  uint64_t entries = 0;  // The summed entry count, which is the weight of the layout.

  // `origin` and `position` identify the first node that has this layout, and `last_input` is the
  // index of the last input that has it.
  Origin origin;
  size_t position = 0;
  size_t last_input = 0;
};

struct Conflict {
  uint64_t guid = 0;
  std::vector<CounterLayout> layouts;  // Sorted by ascending number of counters.
};

/// Records every counter layout that the inputs use for each GUID.
class CounterLayouts {
 public:
  void add(const Forest& forest, uint64_t weight, Origin origin);
  void absorb(const CounterLayouts& other);

  /// Returns the conflicts, sorted by GUID.
  std::vector<Conflict> conflicts() const;

 private:
  void add(uint64_t guid, const CounterLayout& layout);

  std::unordered_map<uint64_t, llvm::SmallVector<CounterLayout, 1>> by_guid_;
};

/// Returns "FILE:LINE" for the layout's first occurrence, followed by the name of the last input
/// that has the layout if that is a different one.
std::string source_of(const CounterLayout& layout, const std::vector<std::string>& inputs);

/// Warns about each conflict. Under kFail, throws CheckFailed if there is any.
void report_conflicts(const std::vector<Conflict>& conflicts, kind::OnConflict rule,
                      const Labels& labels, const std::vector<std::string>& inputs,
                      const Warn& warn);

/// Keeps one counter layout for each GUID and warns about what is dropped. A node with another
/// layout is dropped with its whole subtree, because its call site indexes refer to different
/// calls. If two layouts have the same entry count, the one with fewer counters wins.
void settle_conflicts(Forest& forest, const std::vector<Conflict>& conflicts, kind::OnConflict rule,
                      const Warn& warn);

}  // namespace profpipe::ctxprof

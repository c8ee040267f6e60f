// A whole instrumented profile. Its names are in a pool beside it.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "instr/record.h"

namespace profpipe::instr {

/// The functions of one run, in the order in which they were first called.
struct Trace {
  uint64_t weight = 1;
  std::vector<uint64_t> functions;  // GUIDs.

  auto operator<=>(const Trace&) const = default;
};

/// A profile keeps a sample of its traces, and only the start of each. These are LLVM's defaults.
struct TraceLimits {
  uint64_t traces = 100;
  uint64_t length = 10'000;
};

/// All that a profile holds besides its records.
struct Metadata {
  /// One way of counting that the inputs have.
  struct Variant {
    Flags flags = 0;                       // The union of those of its inputs.
    kind::Origin origin = kind::kNowhere;  // Of its first record, if it has any.
  };

  std::map<Flags, Variant> variants;  // By their counting flags.
  std::set<std::string> binary_ids;
  std::set<Name> vtables;
  std::vector<Trace> traces;
  uint64_t traced_runs = 0;  // How many traces there were before some were dropped.
  unsigned oldest_raw_version = UINT32_MAX;

  void note_flags(Flags flags, kind::Origin origin);

  /// The flags of the profile, if all its records count alike.
  Flags flags() const;

  /// Adds `other`, with the weights of its traces multiplied by `weight`. Which traces stay does
  /// not depend on the order or grouping of the additions, whereas LLVM draws them at random.
  void add(const Metadata& other, uint64_t weight, const TraceLimits& limits);

  /// A sentence that names two inputs which do not count alike, or "" if there are none.
  std::string unlike_inputs(const std::vector<std::string>& inputs) const;
};

struct Profile {
  Metadata metadata;
  std::vector<Record> records;  // Sorted by name, hash and layout, each with sorted values.
};

/// Visits each run of records that have the same `key`.
template <typename Records, typename Key, typename Visit>
void for_each_group(Records& records, const Key& key, const Visit& visit) {
  for (auto first = records.begin(); first != records.end();) {
    const auto last = std::find_if(first, records.end(), [&](const Record& record) {
      return std::invoke(key, record) != std::invoke(key, *first);
    });
    visit(std::span(std::exchange(first, last), last));
  }
}

/// Drops each name of which all counters and bitmaps are zero, as llvm-profdata's --sparse does.
void drop_unexecuted(Profile& profile);

}  // namespace profpipe::instr

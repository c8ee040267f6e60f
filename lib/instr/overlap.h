// How alike two instrumented profiles are, by the measures of llvm-profdata overlap.
#pragma once

#include <array>
#include <vector>

#include "instr/profile.h"
#include "stream/writer.h"

namespace profpipe::instr {

struct Overlap {
  /// The counters, or the values of one kind.
  struct Measure {
    uint64_t before = 0;
    uint64_t after = 0;

    /// The sum, over what both profiles have, of the lesser of its two shares.
    double overlap = 0;
  };

  /// Records of the new profile that have no counterpart.
  struct Unpaired {
    uint64_t functions = 0;
    uint64_t counts = 0;
  };

  struct Change {
    Name name;
    uint64_t before;
    uint64_t after;
    double gain;  // In its share of all counts.
  };

  bool is_context_sensitive = false;
  Measure counters;
  std::array<Measure, kValueKinds.size()> values;
  uint64_t paired_functions = 0;
  Unpaired mismatched;          // The old profile has the name with another hash or layout.
  Unpaired only_new;            // It lacks the name.
  std::vector<Change> changes;  // The largest gain first, and the largest loss last.
};

/// Gives a Rust function one name in both profiles, if only its hashes differ.
void unify_rust_names(Profile& before, Profile& after, const names::Pool& pool, const Warn& warn);

/// Compares the context-sensitive records of two profiles, or all the others. Both profiles have
/// their names in `pool`. The `top` gains and losses are kept.
Overlap overlap(const Profile& before, const Profile& after, bool is_context_sensitive,
                const names::Pool& pool, size_t top);

/// Writes the instr-overlap and instr-change records.
void write_overlap(const Overlap& overlap, const names::Pool& pool, stream::Writer& writer);

std::string format_overlap(const Overlap& overlap, const names::Pool& pool, const Warn& warn);

}  // namespace profpipe::instr

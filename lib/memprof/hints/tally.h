// Totals of contexts and bytes by outcome. Every byte is counted in exactly one category.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "memprof/hints/decision.h"

namespace profpipe::memprof {

/// The outcome for one context.
struct Hint {
  Verdict verdict = Verdict::kUnmatched;
  std::optional<Type> hint;
  int cold_from = -1;
  Type type = Type::kNotCold;
  Fate fate = Fate::kUnmatched;
  uint64_t bytes = 0;
};

/// The human-readable names of the categories that make up the total.
constexpr std::array<std::string_view, 11> kPartNames = {
    "cold, hinted cold",
    "non-cold, ignored at a site hinted cold",
    "notcold, hinted notcold",
    "hot, hinted hot",
    "hot, ignored at a site hinted notcold",
    "cold, left for cloning",
    "non-cold, left for cloning",
    "non-cold, pruned",
    "non-cold, discarded",
    "lost as a duplicate",
    "matched nothing",
};

struct Amount {
  uint64_t contexts = 0;
  uint64_t bytes = 0;  // The sum saturates at 2^64-1.
};

/// The effect of one --cold-threshold value. Duplicate and unmatched contexts are not counted.
struct SweepRow {
  uint64_t captured = 0;  // Cold bytes at sites that are hinted cold.
  uint64_t wrong = 0;     // Non-cold bytes at sites that are hinted cold.
};

class Tally {
 public:
  void add(const Hint& hint);

  const Amount& total() const { return total_; }
  const std::array<Amount, kPartNames.size()>& parts() const { return parts_; }

  /// Returns one row for each threshold, indexed by threshold.
  std::array<SweepRow, kOff + 1> sweep() const;

  /// Returns the upper bounds of a sweep row: all cold bytes and all non-cold bytes.
  const SweepRow& at_stake() const { return at_stake_; }

  /// Returns the threshold that captures the most cold bytes while hinting at most `max_wrong`
  /// percent of the non-cold bytes cold. On a tie, the highest threshold wins.
  uint32_t recommend(double max_wrong) const;

 private:
  Amount total_;
  std::array<Amount, kPartNames.size()> parts_;
  SweepRow at_stake_;
  // The bytes that each threshold adds to the next higher one.
  std::array<SweepRow, kOff + 1> gains_;
};

}  // namespace profpipe::memprof

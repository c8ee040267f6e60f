// Adding up the fates of contexts, so that each byte is in one place.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "memprof/hints/decision.h"

namespace profpipe::memprof {

/// What became of one context.
struct Hint {
  Verdict verdict = Verdict::kUnmatched;
  std::optional<Type> hint;
  int cold_from = -1;
  Type type = Type::kNotCold;
  Fate fate = Fate::kUnmatched;
  uint64_t bytes = 0;
};

/// The parts of the total, for a person.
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
  uint64_t bytes = 0;  // Saturates.
};

/// What one --cold-threshold gives. Duplicates and unmatched contexts are in none of these.
struct SweepRow {
  uint64_t captured = 0;  // Cold bytes at sites that are hinted cold.
  uint64_t wrong = 0;     // Non-cold bytes at those.
};

class Tally {
 public:
  void add(const Hint& hint);

  const Amount& total() const { return total_; }
  const std::array<Amount, kPartNames.size()>& parts() const { return parts_; }

  /// By threshold.
  std::array<SweepRow, kOff + 1> sweep() const;

  /// All the cold bytes that could be captured, and all the others that could be wronged.
  const SweepRow& at_stake() const { return at_stake_; }

  /// The highest of the thresholds that capture most while at most `max_wrong` percent of the
  /// non-cold bytes are made cold.
  uint32_t recommend(double max_wrong) const;

 private:
  Amount total_;
  std::array<Amount, kPartNames.size()> parts_;
  SweepRow at_stake_;
  std::array<SweepRow, kOff + 1> gains_;  // What each threshold adds to the one above.
};

}  // namespace profpipe::memprof

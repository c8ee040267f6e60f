// What LLVM 22's matching pass does at one allocation call.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "memprof/hints/settings.h"
#include "memprof/hints/sites.h"

namespace profpipe::memprof {

enum class Verdict : uint8_t { kSingle, kDominant, kAmbiguous, kUnmatched };
constexpr std::array<std::string_view, 4> kVerdictNames = {"single", "dominant", "ambiguous",
                                                           "unmatched"};

enum class Fate : uint8_t {
  kHinted,
  kIgnored,    // The call's hint is not the context's own type.
  kCloning,    // No hint yet: inlining, or cloning at the link, decides.
  kPruned,     // Not cold, and not needed to tell the cold ones apart.
  kDiscarded,  // Not cold, below a call that is mostly cold.
  kDuplicate,  // A twin with the same stack stands for it.
  kUnmatched,
};
constexpr std::array<std::string_view, 7> kFateNames = {
    "hinted", "ignored", "cloning", "pruned", "discarded", "duplicate", "unmatched"};

struct Outcome {
  Member member;
  Type type = Type::kNotCold;
  Fate fate = Fate::kCloning;
  float cold_percent = 0;  // Of the call below which it was discarded.
};

struct Decision {
  uint32_t depth = 0;
  Verdict verdict = Verdict::kUnmatched;
  Type hint = Type::kNotCold;  // For a single or dominant call.

  // As LLVM sums them: without duplicates, and with the contexts that count at another site.
  uint64_t cold_bytes = 0;
  uint64_t total_bytes = 0;
  bool is_all_cold = false;

  std::vector<Outcome> outcomes;  // Those that clang reports come in its order.

  /// The highest --cold-threshold at which the call is hinted cold, or -1 if there is none.
  int cold_from() const;
};

Decision decide(const Site& site, const Profile& profile, const Settings& settings);

/// For a site that the compile did not have.
Decision leave_unmatched(const Site& site, const Profile& profile, const Settings& settings);

}  // namespace profpipe::memprof

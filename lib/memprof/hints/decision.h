// Reproduces the decision that LLVM 22's MemProf matching pass makes at one allocation call.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "memprof/hints/settings.h"
#include "memprof/hints/sites.h"

namespace profpipe::memprof {

/// The result for a call: one hint fits all its contexts (single), it is hinted cold because most
/// of its bytes are cold (dominant), it needs cloning (ambiguous), or the compile had no such call.
enum class Verdict : uint8_t { kSingle, kDominant, kAmbiguous, kUnmatched };
constexpr std::array<std::string_view, 4> kVerdictNames = {"single", "dominant", "ambiguous",
                                                           "unmatched"};

/// The result for one context of a call.
enum class Fate : uint8_t {
  kHinted,
  kIgnored,    // The call's hint is not the context's own type.
  kCloning,    // The hint is left to inlining or to cloning at link time.
  kPruned,     // The context is not cold and is not needed to distinguish the cold ones.
  kDiscarded,  // The context is not cold but passes through a mostly cold call site.
  kDuplicate,  // Another context with the same stack is used instead.
  kUnmatched,
};
constexpr std::array<std::string_view, 7> kFateNames = {
    "hinted", "ignored", "cloning", "pruned", "discarded", "duplicate", "unmatched"};

struct Outcome {
  Member member;
  Type type = Type::kNotCold;
  Fate fate = Fate::kCloning;
  float cold_percent = 0;  // For kDiscarded, the cold percentage of that call site.
};

struct Decision {
  uint32_t depth = 0;
  Verdict verdict = Verdict::kUnmatched;
  Type hint = Type::kNotCold;  // Meaningful only for a single or dominant verdict.

  // The byte totals follow LLVM: they exclude duplicates and include contexts that the report
  // counts at another site.
  uint64_t cold_bytes = 0;
  uint64_t total_bytes = 0;
  bool is_all_cold = false;

  std::vector<Outcome> outcomes;  // The contexts that clang reports are in clang's order.

  /// The highest --cold-threshold at which the call is hinted cold, or -1 if there is none.
  int cold_from() const;
};

Decision decide(const Site& site, const Profile& profile, const Settings& settings);

/// Returns the decision for a site that the compile did not contain.
Decision leave_unmatched(const Site& site, const Profile& profile, const Settings& settings);

}  // namespace profpipe::memprof

// The reasons to take an old function and a new one for the same, and how they are weighed.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "names/pool.h"

namespace profpipe::match {

using names::Name;

/// Why two functions are taken for one, the strongest reason first.
enum class Tier : uint8_t {
  kForced,
  kSameName,
  kSuffix,
  kSignature,
  kSubstitution,
  kTemplateArguments,
  kBaseName,
  kStructure,
  kFolded,
  kNone,
};

constexpr std::array<std::string_view, 10> kTierNames = {
    "forced",    "same-name", "suffix", "signature", "substitution", "template-arguments",
    "base-name", "structure", "folded", "unmatched"};

constexpr std::string_view name_of(Tier tier) { return kTierNames[static_cast<size_t>(tier)]; }

/// How alike two functions are in each respect, from 0 to 1. Below 0 means that nothing is known.
struct Evidence {
  float base_name = -1;
  float scope = -1;
  float arguments = -1;
  float signature = -1;
  float callers = -1;     // The share of the old one's callers that now call the new one,
  float call_sites = -1;  // and that do so at the same place.
  float callees = -1;
  float body = -1;
};

/// One new function that an old one may have become.
struct Claim {
  Name to = Name::kNone;
  Tier tier = Tier::kNone;
  float score = 0;
  Evidence evidence = {};
};

/// About 0 if the evidence says nothing, and up to 10.
float score_of(const Evidence& e);

/// A shared base name is enough unless all else speaks against it. Without one, a function must be
/// alike in content, and that or its place must be telling.
bool is_plausible(Tier tier, const Evidence& e);

/// By tier, and within one by score.
bool is_stronger(const Claim& a, const Claim& b);

}  // namespace profpipe::match

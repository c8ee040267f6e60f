#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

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

/// Which new function each old one has become.
class Pairs {
 public:
  struct Explanation {
    Claim chosen = {};
    std::vector<Claim> rivals = {};     // The best of those that lost or tied.
    std::vector<Name> contenders = {};  // Old functions with as good a claim to the same new one.
    std::vector<std::string> substitutions = {};
    bool is_ambiguous = false;
  };

  explicit Pairs(size_t names)
      : targets_(names, Name::kNone), sources_(names, Name::kNone), tiers_(names, Tier::kNone) {}

  void add(Name from, Name to, Tier tier) {
    targets_[names::index(from)] = to;
    tiers_[names::index(from)] = tier;
    if (!is_taken(to)) sources_[names::index(to)] = from;
  }

  /// Name::kNone if there is none.
  Name target(Name from) const { return targets_[names::index(from)]; }
  Name source(Name to) const { return sources_[names::index(to)]; }

  bool is_paired(Name from) const { return target(from) != Name::kNone; }
  bool is_taken(Name to) const { return source(to) != Name::kNone; }
  Tier tier(Name from) const { return tiers_[names::index(from)]; }

  /// What `from` is to be called in the new profile.
  Name renamed(Name from) const { return is_paired(from) ? target(from) : from; }

  /// For the old functions that had to be looked for.
  std::unordered_map<Name, Explanation> explanations;

 private:
  std::vector<Name> targets_;
  std::vector<Name> sources_;
  std::vector<Tier> tiers_;
};

}  // namespace profpipe::match

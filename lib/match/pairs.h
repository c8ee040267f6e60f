#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "match/claim.h"

namespace profpipe::match {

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

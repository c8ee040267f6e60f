// The result of pairing: which new function each old one has become, and why.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "match/rename/candidate.h"

namespace profpipe::match {

class Pairs {
 public:
  struct Explanation {
    Candidate chosen = {};
    std::vector<Candidate> rivals = {};  // The best candidates that lost or tied.
    std::vector<Name> contenders = {};   // Old functions with the same best candidate.
    std::vector<std::string> substitutions = {};
    bool is_ambiguous = false;
  };

  explicit Pairs(size_t names)
      : targets_(names, Name::kNone), sources_(names, Name::kNone), tiers_(names, Tier::kNone) {}

  /// Several old functions may share a new one. The first of them is its source().
  void add(Name from, Name to, Tier tier) {
    targets_[names::index(from)] = to;
    tiers_[names::index(from)] = tier;
    if (!is_taken(to)) sources_[names::index(to)] = from;
  }

  /// The new function for an old one and the reverse, or Name::kNone if there is none.
  Name target(Name from) const { return targets_[names::index(from)]; }
  Name source(Name to) const { return sources_[names::index(to)]; }

  bool is_paired(Name from) const { return target(from) != Name::kNone; }
  bool is_taken(Name to) const { return source(to) != Name::kNone; }
  Tier tier(Name from) const { return tiers_[names::index(from)]; }

  /// The name of `from` in the new profile, which is its old name if it is unpaired.
  Name renamed(Name from) const { return is_paired(from) ? target(from) : from; }

  /// Has entries only for old functions whose names are missing from the new build.
  std::unordered_map<Name, Explanation> explanations;

 private:
  std::vector<Name> targets_;
  std::vector<Name> sources_;
  std::vector<Tier> tiers_;
};

}  // namespace profpipe::match

// The result of pairing: which new functions each old one has become, and why.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <string>
#include <unordered_map>
#include <vector>

#include "match/rename/candidate.h"

namespace profpipe::match {

class Pairs {
 public:
  struct Explanation {
    std::vector<Candidate> chosen = {};  // One for each successor.
    std::vector<Candidate> rivals = {};  // The best candidates that lost, tied or were doubtful.
    std::vector<Name> contenders = {};   // Old functions with the same best candidate.
    std::vector<std::string> substitutions = {};
    bool is_ambiguous = false;
  };

  explicit Pairs(size_t names)
      : successors_(names), sources_(names, Name::kNone), tiers_(names, Tier::kNone) {}

  /// Several old functions may share a new one, and the first of them is its source(). An old
  /// function that was split has several new ones, and the first of them is its target().
  void add(Name from, Name to, Tier tier) {
    if (!is_paired(from)) tiers_[names::index(from)] = tier;
    successors_[names::index(from)].push_back(to);
    if (!is_taken(to)) sources_[names::index(to)] = from;
  }

  void remove(Name from, Name to) {
    llvm::erase(successors_[names::index(from)], to);
    if (!is_paired(from)) tiers_[names::index(from)] = Tier::kNone;
    if (source(to) == from) sources_[names::index(to)] = Name::kNone;
  }

  llvm::ArrayRef<Name> successors(Name from) const { return successors_[names::index(from)]; }

  /// The new function for an old one and the reverse, or Name::kNone if there is none.
  Name target(Name from) const { return is_paired(from) ? successors(from).front() : Name::kNone; }
  Name source(Name to) const { return sources_[names::index(to)]; }

  bool is_paired(Name from) const { return !successors(from).empty(); }
  bool is_split(Name from) const { return successors(from).size() > 1; }
  bool is_taken(Name to) const { return source(to) != Name::kNone; }
  Tier tier(Name from) const { return tiers_[names::index(from)]; }

  /// The name of `from` in the new profile, which is its old name if it is unpaired.
  Name renamed(Name from) const { return is_paired(from) ? target(from) : from; }

  /// The estimated probability that a pair is right. It is 1 for one that was not inferred.
  float confidence(Name from, Name to) const {
    const auto found = explanations.find(from);
    if (found == explanations.end()) return 1;
    const auto chosen = std::ranges::find(found->second.chosen, to, &Candidate::to);
    return chosen == found->second.chosen.end() ? 1 : chosen->confidence;
  }

  /// Has entries only for old functions whose names are missing from the new build, or that were
  /// copied.
  std::unordered_map<Name, Explanation> explanations;

 private:
  std::vector<llvm::SmallVector<Name, 2>> successors_;
  std::vector<Name> sources_;
  std::vector<Tier> tiers_;
};

}  // namespace profpipe::match

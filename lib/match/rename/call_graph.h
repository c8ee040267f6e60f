// Structural evidence for a rename: whether a new function has the callers, callees and body that
// an old one had. It finds renames that share nothing in their names, and breaks ties between those
// that do.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include <map>
#include <unordered_map>
#include <vector>

#include "match/state.h"

namespace profpipe::match {

class CallGraph {
 public:
  /// An old function, and those of its callers that have been paired.
  struct Neighbourhood {
    struct Caller {
      Name new_name;
      llvm::ArrayRef<Name> replacements;  // What it now calls at the aligned call sites.
    };

    Name name;
    llvm::SmallVector<Caller> callers;
  };

  explicit CallGraph(MatchState& state);

  /// Realigns the callers that are affected by the pairs found since the last call.
  void refresh();

  /// The result is valid until the next refresh().
  Neighbourhood neighbourhood(Name from) const;

  /// Appends the new functions that are called by the old function's callers, call its callees, or
  /// have its checksum. Some may already be paired.
  void find_neighbours(const Neighbourhood& from, std::vector<Name>& found) const;

  /// Fills in the evidence about callers, call sites, callees and body, as far as it is known.
  void add_evidence(const Neighbourhood& from, Name to, Evidence& evidence);

 private:
  /// An adjacency list in compressed form. The neighbours of each name are sorted by name.
  class Relation {
   public:
    Relation() = default;
    Relation(const std::vector<std::pair<Name, Name>>& entries, const MatchState& state);

    llvm::ArrayRef<Name> operator[](Name key) const {
      return {values_.data() + starts_[names::index(key)],
              values_.data() + starts_[names::index(key) + 1]};
    }

   private:
    std::vector<uint32_t> starts_;
    std::vector<Name> values_;
  };

  bool calls(Name caller, Name callee) const;
  void align_caller(Name caller);
  float callee_similarity(Name from, Name to);
  float body_similarity(const ProfiledBody& body, const symbols::LocationTable& locations) const;

  MatchState& state_;
  Relation callees_;  // Both relations describe the new build.
  Relation callers_;
  std::unordered_map<uint64_t, std::vector<Name>> by_checksum_;
  /// For each old caller, the number of its unpaired callees when it was last aligned.
  std::unordered_map<Name, size_t> unpaired_callees_;

  /// For each old caller and callee, the new callees at the call sites that are aligned with
  /// theirs.
  std::map<std::pair<Name, Name>, llvm::SmallVector<Name, 2>> replacements_;
};

}  // namespace profpipe::match

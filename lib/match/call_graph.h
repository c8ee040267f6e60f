#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <map>
#include <unordered_map>
#include <vector>

#include "match/programs.h"

namespace profpipe::match {

/// What calls and bodies say about whether an old function has become a new one.
class CallGraph {
 public:
  /// An old function's callers and callees, as far as they have been placed in the new build.
  struct Surroundings {
    struct Caller {
      Name now;
      llvm::ArrayRef<Name> in_its_place;  // What alignment has it call there.
    };

    Name name;
    llvm::SmallVector<Caller> callers;
  };

  explicit CallGraph(Programs& programs);

  /// Takes in the pairs found since the last call.
  void refresh();

  /// They last until refresh().
  Surroundings surroundings(Name from) const;

  /// Appends new functions that stand where the old one stood: called by its callers, calling its
  /// callees, or with its checksum. They may be taken already.
  void find_neighbours(const Surroundings& from, std::vector<Name>& found) const;

  /// Fills in what is known of callers, call sites, callees and body.
  void weigh(const Surroundings& from, Name to, Evidence& evidence);

 private:
  /// For each name, a list of others in the order of names.
  class Relation {
   public:
    Relation() = default;
    Relation(const std::vector<std::pair<Name, Name>>& entries, const Programs& programs);

    llvm::ArrayRef<Name> operator[](Name key) const {
      return {values_.data() + starts_[names::index(key)],
              values_.data() + starts_[names::index(key) + 1]};
    }

   private:
    std::vector<uint32_t> starts_;
    std::vector<Name> values_;
  };

  bool calls(Name caller, Name callee) const;
  void vote(Name caller);
  float callee_likeness(Name from, Name to);
  float body_likeness(const Sketch& sketch, const symbols::Outline& outline) const;

  Programs& programs_;
  Relation callees_;  // Of new functions.
  Relation callers_;
  std::unordered_map<uint64_t, std::vector<Name>> by_checksum_;
  std::unordered_map<Name, size_t> unpaired_callees_;  // By old caller, when it last voted.

  /// By old caller and callee: the new callees that alignment puts in that call's place.
  std::map<std::pair<Name, Name>, llvm::SmallVector<Name, 2>> votes_;
};

}  // namespace profpipe::match

#pragma once

#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "match/programs.h"

namespace profpipe::match {

/// What calls and bodies say about whether an old function has become a new one.
class CallGraph {
 public:
  explicit CallGraph(Programs& programs);

  /// Takes in the pairs found since the last call.
  void refresh();

  /// Appends new functions that stand where `from` stood: called by its callers, calling its
  /// callees, or with its checksum. They may be taken already.
  void find_neighbours(Name from, std::vector<Name>& found) const;

  /// Fills in what is known of callers, call sites, callees and body.
  void weigh(Name from, Name to, Evidence& evidence);

 private:
  /// Runs of a sorted list of (key, value).
  class Relation {
   public:
    void add(uint64_t key, Name value) { entries_.emplace_back(key, value); }
    void finish(const names::Order& order);
    std::span<const std::pair<uint64_t, Name>> operator[](uint64_t key) const;
    bool has(uint64_t key, Name value, const names::Order& order) const;

   private:
    std::vector<std::pair<uint64_t, Name>> entries_;
  };

  void vote(Name caller);
  float callee_likeness(Name from, Name to);
  float body_likeness(const Sketch& sketch, const symbols::Outline& outline) const;
  std::vector<Name> placed_callers(Name from) const;

  Programs& programs_;
  Relation callees_;  // Of new functions.
  Relation callers_;
  Relation by_checksum_;
  std::unordered_map<Name, size_t> unpaired_callees_;  // By old caller, when it last voted.

  /// By old caller and callee: the new callees that alignment puts in that call's place.
  std::map<std::pair<Name, Name>, std::vector<Name>> votes_;
};

}  // namespace profpipe::match

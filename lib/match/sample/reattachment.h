// Finds a new place for an inlinee whose call site is gone.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <map>
#include <optional>
#include <vector>

#include "match/program/block_counts.h"
#include "match/program/call_paths.h"
#include "match/sample/inline_forest.h"
#include "match/state.h"

namespace profpipe::match {

class Reattacher {
 public:
  struct Inlinee {
    Name name;
    uint64_t checksum;
    uint64_t entries;
  };

  Reattacher(const MatchState& state, sample::Flags flags, CallPaths& paths, InlineForest& forest)
      : state_(state), flags_(flags), paths_(paths), forest_(forest) {}

  /// Adds an inlinee where the new build calls it: below `host` or one of its nearest ancestors,
  /// through any wrappers in between. Returns its node, or nothing if there is no such call.
  std::optional<uint32_t> reattach(const Inlinee& inlinee, uint32_t host, sample::Location near);

  /// This must be called whenever the forest is emptied.
  void forget_nodes() { ceilings_.clear(); }

 private:
  std::optional<uint64_t> most_runs(uint32_t node, Location site);
  bool is_in_loop(Name function, Location site);
  size_t calls_before_loop(llvm::ArrayRef<CallPaths::Call> path);
  bool may_be_entered(llvm::ArrayRef<CallPaths::Call> wrappers, uint64_t times) const;
  std::vector<CallPaths::Call> find_path(const Inlinee& inlinee, uint32_t host,
                                         sample::Location near);

  const MatchState& state_;
  sample::Flags flags_;
  CallPaths& paths_;
  InlineForest& forest_;
  std::map<uint32_t, BlockCounts> ceilings_;  // The most that each block of a node can have run.
  std::map<Name, std::vector<bool>> blocks_in_loops_;
};

}  // namespace profpipe::match

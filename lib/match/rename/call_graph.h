// Aligns the callers of old functions with their successors, to find what those now call instead.
// That leads to renames that share nothing in their names.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <optional>
#include <unordered_map>
#include <vector>

#include "match/program/call_index.h"
#include "match/state.h"

namespace profpipe::match {

class CallGraph {
 public:
  /// The locations of a new function from one call that it has kept to the next, inclusive.
  struct Gap {
    uint64_t first_key = 0;
    uint64_t last_key = UINT64_MAX;
  };

  /// An old function, and those of its callers that have been paired.
  struct Neighbourhood {
    struct Caller {
      Name new_name;
      Name helper;  // The new helper that has its old body, or Name::kNone.
      llvm::SmallVector<Name, 2> replacements = {};  // What it now calls at the aligned call sites.
      llvm::SmallVector<Gap, 1> gaps = {};           // Those around the old calls.
    };

    Name name;
    llvm::SmallVector<Caller> callers;
    llvm::SmallVector<uint16_t, 2> prototypes = {};  // Of the calls that go through a pointer.
    bool shared_a_pointer = false;                   // One of those calls had other targets too.
  };

  /// An old call of a missing function, and the calls that the new caller makes in its place.
  struct Site {
    Name missing;
    llvm::SmallVector<Name, 2> callees;
    std::optional<Gap> gap = {};  // It is unknown for a call on line 0.
    bool is_indirect = false;
    uint16_t prototype = 0;  // That of an indirect call.
    bool had_other_callees = false;
  };

  explicit CallGraph(const MatchState& state);

  /// Realigns the callers that are affected by the pairs found since the last call. Between calls,
  /// several threads may use the graph at once.
  void refresh();

  /// If `replacement` is given, only the callers that call it in place of `from` are included.
  Neighbourhood neighbourhood(Name from, Name replacement = Name::kNone) const;

  /// The functions that are now called at the old function's call sites, without repeats. For a
  /// call through a pointer, that is a new function if it alone has the type and no direct caller.
  llvm::SmallVector<Name> replacements(const Neighbourhood& from) const;

  /// The sites that called `from` and now call none of its successors.
  std::vector<Site> unexplained_sites(Name from) const;

  /// Appends the new functions that are called by the old function's callers, or call its callees.
  void find_neighbours(const Neighbourhood& from, std::vector<Name>& found) const;

  /// The new functions of a type that no function calls directly.
  llvm::ArrayRef<Name> uncalled(uint16_t prototype) const;

  /// The calls of the new build.
  const CallIndex& calls() const { return calls_; }

 private:
  /// The last alignment of an old caller with one of its successors.
  struct AlignedCaller {
    Name helper = Name::kNone;  // As in Neighbourhood::Caller.
    size_t open_calls = 0;      // What count_open_calls() gave then.
    std::vector<Site> sites;    // Sorted by the missing function.
  };

  size_t count_open_calls(const OldProgram::Function& caller, Name successor) const;
  llvm::SmallVector<Name, 2> new_namesakes(Name from, Name caller) const;
  std::vector<Site> align_caller(Name caller, Name successor) const;
  void for_each_caller(Name from,
                       llvm::function_ref<void(Name, Name, llvm::ArrayRef<Site>)> visit) const;

  const MatchState& state_;
  CallIndex calls_;
  std::unordered_map<uint16_t, std::vector<Name>> uncalled_;  // New functions, by prototype.
  /// Indexed like OldProgram::functions(), and then like the function's successors.
  std::vector<std::vector<AlignedCaller>> aligned_;
};

}  // namespace profpipe::match

// Structural evidence for a rename: whether a new function has the callers, callees and body that
// an old one had. It finds renames that share nothing in their names, and breaks ties between those
// that do.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <unordered_map>
#include <vector>

#include "match/program/call_index.h"
#include "match/state.h"

namespace profpipe::match {

class CallGraph {
 public:
  /// An old function, and those of its callers that have been paired.
  struct Neighbourhood {
    struct Caller {
      Name new_name;
      llvm::SmallVector<Name, 2> replacements;  // What it now calls at the aligned call sites.
    };

    Name name;
    llvm::SmallVector<Caller> callers;
    llvm::SmallVector<uint16_t, 2> prototypes = {};  // Of the calls that go through a pointer.
    bool shared_a_pointer = false;                   // One of those calls had other targets too.
  };

  /// A location where a new function makes calls in place of a call of a missing function.
  struct Site {
    Name missing;
    llvm::SmallVector<Name, 2> callees;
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

  /// Fills in the evidence about callers, call sites, callees and body, as far as it is known.
  void add_evidence(const Neighbourhood& from, Name to, Evidence& evidence) const;

  /// Adds the evidence about callers that looks two calls away, which only Tier::kStructure needs.
  void add_distant_callers(const Neighbourhood& from, Name to, Evidence& evidence) const;

  /// The calls of the new build.
  const CallIndex& calls() const { return calls_; }

 private:
  /// The last alignment of an old caller with one of its successors.
  struct AlignedCaller {
    size_t open_calls = 0;    // What count_open_calls() gave then.
    std::vector<Site> sites;  // Sorted by the missing function.
  };

  size_t count_open_calls(const OldProgram::Function& caller, Name successor) const;
  llvm::SmallVector<Name, 2> new_namesakes(Name from, Name caller) const;
  std::vector<Site> align_caller(Name caller, Name successor) const;
  void for_each_caller(Name from, llvm::function_ref<void(Name, llvm::ArrayRef<Site>)> visit) const;
  float share_of_new_callers(Name from, Name to) const;
  float fit_to_pointers(const Neighbourhood& from, const Build::Function& to) const;

  const MatchState& state_;
  CallIndex calls_;
  std::unordered_map<uint16_t, std::vector<Name>> uncalled_;  // New functions, by prototype.
  /// Indexed like OldProgram::functions(), and then like the function's successors.
  std::vector<std::vector<AlignedCaller>> aligned_;
};

}  // namespace profpipe::match

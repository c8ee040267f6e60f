// Decides how often each function of the new build is entered.
//
// A function has counters of its own only for the calls that the pre-inliner left. Its executions,
// inlined or not, are taken to be as many as before, and its callers tell which share of them is
// now out of line. A function without a past runs as often as its callers call it.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "match/instr/profiled.h"
#include "match/instr/succession.h"

namespace profpipe::match {

/// How often the functions of one build are called and inlined.
class Uses {
 public:
  /// Adds a caller whose block `i` ran `counts[i]` times. Its calls of itself are not counted.
  void add(const Layout& caller, std::span<const double> counts);

  double calls(PgoSymbol name) const;
  double inlined(Name symbol) const;

 private:
  std::map<PgoSymbol, double> calls_;
  std::unordered_map<Name, double> inlined_;
};

class EntryModel {
 public:
  struct Entries {
    double count = 0;
    bool is_measured = false;  // The old records of the function still have the right count.
    bool is_known = true;  // Otherwise nothing is known of the function, not even that it is cold.
  };

  EntryModel(const MatchState& state, const Succession& succession,
             const std::vector<ProfiledFunction>& old_functions, const symbols::Layouts& layouts);

  /// Without `uses`, the new callers are not known yet.
  Entries estimate(PgoSymbol name, const Uses* uses) const;

  /// How often an old function ran, inlined or not, if it was instrumented.
  std::optional<double> old_executions(Name old_symbol) const;

 private:
  double uses_of_successors(Name old_symbol, const Uses& uses) const;

  const MatchState& state_;
  const Succession& succession_;
  const symbols::Layouts& layouts_;
  Uses old_uses_;
  std::unordered_map<Name, double> executions_;
};

}  // namespace profpipe::match

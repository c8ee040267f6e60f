// Which PGO names of the old build each new one succeeds. Functions are paired by their symbols,
// and this adds the files that tell local functions apart.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "match/instr/profiled.h"
#include "match/state.h"

namespace profpipe::match {

class Succession {
 public:
  using Functions = std::vector<const ProfiledFunction*>;

  Succession(const MatchState& state, const std::vector<ProfiledFunction>& functions,
             const symbols::Layouts& layouts);

  /// The old records of a new function, the hottest first.
  const Functions& predecessors(PgoSymbol name) const;

  /// The new functions of an old one that has a record.
  const std::vector<PgoSymbol>& successors(PgoSymbol name) const;

  /// The new name of an old function or vtable, whether or not it has a record.
  PgoSymbol renamed(PgoSymbol name) const;

 private:
  void learn_files(const std::vector<ProfiledFunction>& functions);
  Name renamed_file(Name file) const;
  std::optional<PgoSymbol> choose(PgoSymbol from, Name symbol) const;

  const MatchState& state_;
  std::map<Name, std::vector<Name>> old_files_;  // The files that define each symbol, sorted by
  std::map<Name, std::vector<Name>> new_files_;  // number. A global function has Name::kNone.
  std::map<Name, Name> renamed_files_;
  std::map<PgoSymbol, Functions> predecessors_;
  std::map<PgoSymbol, std::vector<PgoSymbol>> successors_;
};

}  // namespace profpipe::match

// Makes the records of a repaired profile, with the names that the new build will look up.
#pragma once

#include "instr/profile.h"
#include "match/instr/estimator.h"

namespace profpipe::match {

class RecordMaker {
 public:
  RecordMaker(const Succession& succession, const std::vector<ProfiledFunction>& old_functions,
              const instr::Metadata& metadata, names::Pool& pool);

  /// An old record under a new name, with its call targets and vtables renamed.
  instr::Record renamed(const ProfiledFunction& old, PgoSymbol name) const;

  instr::Record estimated(const Estimate& estimate, instr::Flags flags) const;

  /// The new name of a function or vtable that is known by the GUID of its PGO name.
  uint64_t renamed(uint64_t guid) const;

 private:
  Name pgo_name(PgoSymbol name, char separator) const;
  void note_rename(Name old_name, PgoSymbol from, PgoSymbol to);
  void add_values(const Layout::Site& site, const OldSite& origin, uint64_t count,
                  instr::Record& record) const;

  const Succession& succession_;
  names::Pool& pool_;
  std::unordered_map<uint64_t, uint64_t> new_guids_;
};

}  // namespace profpipe::match

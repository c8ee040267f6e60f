// Decides what becomes of each record of an instrumented profile, and how much of it applies.
#pragma once

#include <set>

#include "instr/sum/accumulator.h"
#include "match/instr/record_maker.h"
#include "match/repair.h"

namespace profpipe::match {

/// How many traces a profile keeps was decided when it was merged.
constexpr instr::TraceLimits kAllTraces = {UINT64_MAX, UINT64_MAX};

class InstrRewriter {
 public:
  InstrRewriter(const RepairContext& context, const MatchState& state,
                const std::vector<ProfiledFunction>& functions, const instr::Metadata& metadata,
                const symbols::Layouts& old_layouts, const symbols::Layouts& layouts);

  instr::Profile rewrite();

  /// What rewrite() has achieved.
  Outcome outcome() const;

 private:
  void add(instr::Record record, const ProfiledFunction* source);
  void add_estimates();
  void add_unexplained(const ProfiledFunction& function);
  void add_context_sensitive();
  instr::Metadata new_metadata() const;
  bool applies(const ProfiledFunction& function, PgoSymbol name) const;
  double& kept_share(const ProfiledFunction& function) {
    return kept_shares_[&function - functions_.data()];
  }
  std::string advice(long double lost, long double total) const;

  const RepairContext& context_;
  const MatchState& state_;
  const std::vector<ProfiledFunction>& functions_;
  const instr::Metadata& metadata_;
  const symbols::Layouts& old_layouts_;
  const symbols::Layouts& layouts_;
  Succession succession_;
  RecordMaker maker_;
  std::vector<instr::Record> records_;
  std::set<const Layout*> written_;
  std::vector<double> kept_shares_;  // The part of each function's counts that the result has.
  size_t estimates_ = 0;
  bool is_stale_ = false;  // Some record was renamed, changed or dropped.
  bool has_dropped_context_ = false;
};

}  // namespace profpipe::match

#include "match/instr/rewriter.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <iomanip>
#include <utility>

#include "match/rename/tuning.h"

namespace profpipe::match {
namespace {

/// The part of a changed function's measurements that was carried over. Its entries count as
/// carried if it has a successor, and each of its sites if some new site was recognized as that.
double carried_share(const ProfiledFunction& function, bool has_successor,
                     const llvm::DenseSet<const Layout::Site*>& recognized) {
  auto all = static_cast<double>(function.flow.entries());
  double carried = has_successor ? all : 0;
  for (const Layout::Site& site : function.layout->sites) {
    const auto count = static_cast<double>(function.flow.blocks[site.block]);
    all += count;
    carried += recognized.contains(&site) ? count : 0;
  }
  return all == 0 ? 0 : carried / all;
}

}  // namespace

InstrRewriter::InstrRewriter(const RepairContext& context, const MatchState& state,
                             const std::vector<ProfiledFunction>& functions,
                             const instr::Metadata& metadata, const symbols::Layouts& old_layouts,
                             const symbols::Layouts& layouts)
    : context_(context),
      state_(state),
      functions_(functions),
      metadata_(metadata),
      old_layouts_(old_layouts),
      layouts_(layouts),
      succession_(state, functions, layouts),
      maker_(succession_, functions, metadata, context.pool),
      kept_shares_(functions.size()) {}

bool InstrRewriter::applies(const ProfiledFunction& function, PgoSymbol name) const {
  const Layout* layout = layouts_.find(name, function.record->hash);
  return layout != nullptr && fits(*function.record, *layout);
}

/// `source` is the old record if this is a copy of one.
void InstrRewriter::add(instr::Record record, const ProfiledFunction* source) {
  is_stale_ |= source == nullptr || source->record->name != record.name;
  records_.push_back(std::move(record));
}

void InstrRewriter::add_estimates() {
  const auto explained = std::ranges::find_if(functions_, &ProfiledFunction::layout);
  if (explained == functions_.end()) return;
  const Origins origins(state_, functions_, layouts_.sorted());
  const SiteIndex index(functions_, origins, state_);
  const std::vector<Estimate> estimates = estimate_functions(
      {state_, succession_, functions_, old_layouts_, layouts_, context_.options.infers}, origins,
      index);

  llvm::DenseSet<const Layout::Site*> recognized;
  for (const Estimate& estimate : estimates) {
    if (estimate.unchanged != nullptr) {
      add(maker_.renamed(*estimate.unchanged, estimate.layout->name), estimate.unchanged);
      kept_share(*estimate.unchanged) = 1;
    } else if (!written_.contains(estimate.layout)) {
      add(maker_.estimated(estimate, explained->record->flags), nullptr);
      ++estimates_;
    }
    for (const Transfer::Site& site : estimate.sites) {
      if (site.origin != nullptr) recognized.insert(&site.origin->site());
    }
  }
  for (const ProfiledFunction& function : functions_) {
    if (function.layout == nullptr || kept_share(function) == 1) continue;
    is_stale_ = true;
    kept_share(function) =
        carried_share(function, state_.pairs.is_paired(function.name.symbol), recognized);
  }
}

/// Without an old layout, a record can follow its function only if the hash is the same. If it
/// would make clang warn, it is dropped. One of a function that the build lacks may belong to
/// another program, and is kept.
void InstrRewriter::add_unexplained(const ProfiledFunction& function) {
  const std::vector<PgoSymbol>& successors = succession_.successors(function.name);
  const bool is_looked_up =
      llvm::any_of(layouts_.of(function.name.symbol),
                   [&](const Layout* layout) { return layout->name == function.name; });
  if (successors.empty() && !is_looked_up)
    return add(maker_.renamed(function, function.name), &function);
  for (const PgoSymbol name : successors) {
    if (!applies(function, name)) continue;
    add(maker_.renamed(function, name), &function);
    written_.insert(layouts_.find(name, function.record->hash));
    kept_share(function) = 1;
  }
  is_stale_ |= kept_share(function) == 0;
}

/// These count code that was inlined under the first profile's guidance, so any change may have
/// altered them, and their layouts cannot be known.
void InstrRewriter::add_context_sensitive() {
  size_t dropped = 0;
  for (const ProfiledFunction& function : functions_) {
    if (!function.record->is_context_sensitive()) continue;
    if (is_stale_) {
      ++dropped;
    } else {
      records_.push_back(*function.record);
    }
  }
  has_dropped_context_ = dropped > 0;
  if (dropped == 0) return;
  context_.warn(concat("dropped ", counted(dropped, "context-sensitive record"),
                       ", which cannot be repaired; build with the result and "
                       "-fcs-profile-generate to record them again"));
}

instr::Metadata InstrRewriter::new_metadata() const {
  instr::Metadata metadata = metadata_;
  metadata.vtables.clear();
  for (const Name vtable : metadata_.vtables)
    metadata.vtables.insert(state_.pool.find(maker_.renamed(state_.pool.guid(vtable))));
  for (instr::Trace& trace : metadata.traces) {
    for (uint64_t& guid : trace.functions) guid = maker_.renamed(guid);
  }
  for (auto& [counting, variant] : metadata.variants) {
    if (has_dropped_context_) variant.flags &= ~instr::kContextSensitive;
  }
  return metadata;
}

instr::Profile InstrRewriter::rewrite() {
  for (const ProfiledFunction& function : functions_) {
    if (function.layout == nullptr && !function.record->is_context_sensitive())
      add_unexplained(function);
  }
  add_estimates();
  add_context_sensitive();

  instr::Accumulator sum(kAllTraces);
  for (const instr::Record& record : std::exchange(records_, {})) sum.add(record, 1);
  sum.add(new_metadata(), 1);
  return sum.finish(state_.pool, context_.warn);
}

std::string InstrRewriter::advice(long double lost, long double total) const {
  if (estimates_ > 0)
    return concat("the counts of ", counted(estimates_, "function"), " are estimates");
  if (lost == 0) return "";
  std::string loss = concat(std::fixed, std::setprecision(1), 100 * lost / total,
                            "% of this profile no longer applies");
  const auto is_plain = [](const ProfiledFunction& old) {
    return old.record->has_plain_counters();
  };
  if (llvm::none_of(functions_, is_plain)) {
    return concat(loss, "; a profile that is ", instr::describe(metadata_.flags()),
                  " can only be renamed, so record it again");
  }
  if (!context_.options.old_symbols.empty()) return loss;
  return loss +
         "; to carry the counts of changed functions over, give --old-symbols from "
         "symbols --instr on the build that was profiled";
}

Outcome InstrRewriter::outcome() const {
  Outcome outcome{.unit = "counts"};
  long double total = 0;
  long double lost = 0;
  for (const auto& [function, share] : llvm::zip(functions_, kept_shares_)) {
    if (function.record->is_context_sensitive()) continue;
    const Name symbol = function.name.symbol;
    const long double count = function.record->total();
    Fit& fit = outcome.fit[static_cast<size_t>(state_.pairs.tier(symbol))];
    const bool applied = applies(function, function.name);
    const long double kept =
        applied && state_.pairs.target(symbol) == symbol ? count : count * share;
    fit.total += count;
    fit.before += applied ? count : 0;
    fit.after += kept;
    if (state_.pairs.confidence(symbol, state_.pairs.target(symbol)) <
        kRenameTuning.confidence.sure)
      fit.doubtful += kept;
    total += count;
    lost += count - kept;
  }
  outcome.note = advice(lost, total);
  return outcome;
}

}  // namespace profpipe::match

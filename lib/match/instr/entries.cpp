#include "match/instr/entries.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "match/instr/tuning.h"

namespace profpipe::match {
namespace {

/// Inlined copies are known only by symbol, so they cannot be told apart if local functions of
/// several files share it.
bool has_namesakes(const symbols::Layouts& layouts, Name symbol) {
  const auto all = layouts.of(symbol);
  return !all.empty() && all.front()->name != all.back()->name;
}

}  // namespace

void Uses::add(const Layout& caller, std::span<const double> counts) {
  for (size_t block = 0; block < counts.size(); ++block) {
    if (counts[block] == 0) continue;
    for (const PgoSymbol callee : caller.blocks[block].calls) {
      if (callee != caller.name) calls_[callee] += counts[block];
    }
  }
  for (const Layout::Frame& frame : std::span(caller.frames).subspan(1))
    inlined_[frame.function] += counts[frame.block];
}

double Uses::calls(PgoSymbol name) const {
  const auto found = calls_.find(name);
  return found == calls_.end() ? 0 : found->second;
}

double Uses::inlined(Name symbol) const {
  const auto found = inlined_.find(symbol);
  return found == inlined_.end() ? 0 : found->second;
}

EntryModel::EntryModel(const MatchState& state, const Succession& succession,
                       const std::vector<ProfiledFunction>& old_functions,
                       const symbols::Layouts& layouts)
    : state_(state), succession_(succession), layouts_(layouts) {
  for (const ProfiledFunction& function : old_functions) {
    if (function.layout == nullptr) continue;
    old_uses_.add(*function.layout,
                  std::vector<double>(function.flow.blocks.begin(), function.flow.blocks.end()));
    for (const Layout::Frame& frame : function.layout->frames)
      executions_[frame.function] += static_cast<double>(function.entries_of(frame));
  }
}

std::optional<double> EntryModel::old_executions(Name old_symbol) const {
  const auto found = executions_.find(old_symbol);
  if (found == executions_.end()) return std::nullopt;
  return found->second;
}

/// The calls and inlined copies of all the functions that an old one has become.
double EntryModel::uses_of_successors(Name old_symbol, const Uses& uses) const {
  double sum = 0;
  for (const Name symbol : state_.pairs.successors(old_symbol)) {
    const auto layouts = layouts_.of(symbol);
    sum += uses.inlined(symbol) + (layouts.empty() ? 0 : uses.calls(layouts.front()->name));
  }
  return sum;
}

EntryModel::Entries EntryModel::estimate(PgoSymbol name, const Uses* uses) const {
  double entries = 0;
  double old_calls = 0;
  bool has_record = false;
  std::set<PgoSymbol> callees;
  for (const ProfiledFunction* old : succession_.predecessors(name)) {
    if (old->layout == nullptr) continue;
    has_record = true;
    entries += static_cast<double>(old->entries());
    if (callees.insert(old->layout->name).second) old_calls += old_uses_.calls(old->layout->name);
  }
  const Name source = state_.pairs.source(name.symbol);
  const bool is_ambiguous = has_namesakes(layouts_, name.symbol);
  if (has_record && (uses == nullptr || is_ambiguous)) return {entries, true};
  const double old_inlined = is_ambiguous ? 0 : old_uses_.inlined(source);
  const double calls = uses == nullptr ? 0 : uses->calls(name);
  if (entries + old_inlined == 0) {
    // Calls that the old profile had as well, but did not count here, went to another definition.
    if (calls >= 1 && old_calls == 0) return {calls};
    return {0, has_record, has_record || old_executions(source) == 0};
  }

  if (calls > kInstrTuning.entries.max_growth * std::max(entries + old_inlined, old_calls))
    return {calls};
  const double all_uses = uses == nullptr ? 0 : uses_of_successors(source, *uses);
  if (all_uses == 0) return {entries, has_record, has_record};
  const double share = calls / all_uses;
  const double old_share = old_calls + old_inlined == 0 ? 1 : old_calls / (old_calls + old_inlined);
  const bool is_split = state_.pairs.is_split(source);
  const bool has_shifted = std::abs(share - old_share) > kInstrTuning.entries.max_inlining_shift ||
                           (entries == 0 && old_calls == 0 && calls >= 1);
  if (has_record && !is_split && !has_shifted) return {entries, true};
  // Recursive calls, and calls through pointers or from other programs, are not inlined.
  const double outside = std::max(0.0, entries - old_calls);
  const auto parts = static_cast<double>(state_.pairs.successors(source).size());
  return {outside / parts + share * (entries - outside + old_inlined)};
}

}  // namespace profpipe::match

#include "match/instr/profiled.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <map>

#include "instr/pgo_name.h"
#include "match/instr/tuning.h"
#include "support/text.h"

namespace profpipe::match {
namespace {

/// The functions that both the profile and the old symbols have. One that has a record for each of
/// several builds fits if any of them does.
struct Agreement {
  uint64_t functions = 0;
  uint64_t counts = 0;
  uint64_t misfits = 0;
  uint64_t misfit_counts = 0;
  const ProfiledFunction* example = nullptr;  // The hottest misfit.
};

Agreement agreement_of(const std::vector<ProfiledFunction>& functions,
                       const symbols::Layouts& layouts) {
  std::map<PgoSymbol, bool> has_fit;
  for (const ProfiledFunction& function : functions)
    has_fit[function.name] |= function.layout != nullptr;
  Agreement sum;
  for (const ProfiledFunction& function : functions) {
    const auto candidates = layouts.of(function.name.symbol);
    const auto has_hash = [&](const Layout* layout) { return fits(*function.record, *layout); };
    if (candidates.empty() || !function.record->has_plain_counters()) continue;
    const uint64_t total = function.record->total();
    ++sum.functions;
    sum.counts = llvm::SaturatingAdd(sum.counts, total);
    if (has_fit[function.name] || std::ranges::any_of(candidates, has_hash)) continue;
    // A local function of another binary may have a common name.
    if (function.name.file != Name::kNone &&
        std::ranges::none_of(candidates,
                             [&](const Layout* layout) { return layout->name == function.name; }))
      continue;
    ++sum.misfits;
    sum.misfit_counts = llvm::SaturatingAdd(sum.misfit_counts, total);
    if (sum.example == nullptr || total > sum.example->record->total()) sum.example = &function;
  }
  return sum;
}

void solve(ProfiledFunction& function, const Layout& layout) {
  function.layout = &layout;
  function.flow = symbols::solve_flow(layout, function.record->counters);
  function.hottest = std::ranges::max(function.flow.blocks);
  function.forward_entries.resize(layout.blocks.size());
  for (uint32_t block = 0; block < layout.blocks.size(); ++block) {
    for (const auto& [edge, count] :
         llvm::zip(layout.blocks[block].edges, function.flow.edges[block])) {
      uint64_t& entries = function.forward_entries[edge.target];
      if (edge.target > block) entries = llvm::SaturatingAdd(entries, count);
    }
  }
}

}  // namespace

PgoSymbol pgo_symbol_of(Name pgo_name, names::Pool& pool) {
  const instr::PgoName parts = instr::split_pgo_name(pool.text(pgo_name));
  if (parts.file.empty()) return {pgo_name};
  return {pool.intern(parts.symbol).name, pool.intern(parts.file).name};
}

bool fits(const instr::Record& record, const Layout& layout) {
  if (record.hash != layout.hash || layout.is_front_end == ((record.flags & instr::kIrLevel) != 0))
    return false;
  // Coverage of blocks or of entries alone has fewer counters, and no value sites.
  if ((record.flags & (instr::kByteCounters | instr::kEntryOnly | instr::kLoopEntries)) != 0)
    return true;
  if (record.counters.size() != layout.counters) return false;
  const auto sites = [&](Layout::SiteKind kind) {
    return static_cast<uint32_t>(std::ranges::count(layout.sites, kind, &Layout::Site::kind));
  };
  return layout.is_front_end ||
         (record.sites[instr::kCallTarget] == sites(Layout::SiteKind::kCallTarget) &&
          record.sites[instr::kMemOpSize] == sites(Layout::SiteKind::kMemOpSize)) ||
         record.sites == instr::SiteCounts{};
}

void join_layouts(std::vector<ProfiledFunction>& functions, const symbols::Layouts& layouts,
                  const std::string& source, const names::Pool& pool, const Warn& warn) {
  for (ProfiledFunction& function : functions) {
    const Layout* layout = layouts.find_in_any_file(function.name, function.record->hash);
    if (layout == nullptr || !function.record->has_plain_counters() ||
        !fits(*function.record, *layout))
      continue;
    solve(function, *layout);
  }

  const Agreement sum = agreement_of(functions, layouts);
  if (sum.functions == 0)
    throw Error(source, ": expected the build that was profiled, found none of its functions");
  if (sum.misfits == 0) return;
  const std::string finding =
      concat(source, " has other hashes than the profile for ", sum.misfits, " of ",
             counted(sum.functions, "function"), ", with ", percent(sum.misfit_counts, sum.counts),
             " of their counts, such as ", excerpt(pool.text(sum.example->name.symbol)));
  const auto is_excessive = [](double part, double whole) {
    return part > kInstrTuning.max_misfit * whole;
  };
  if (is_excessive(sum.misfits, sum.functions) || is_excessive(sum.misfit_counts, sum.counts)) {
    throw Error(finding,
                "; it must come from the sources and options that were profiled, and "
                "both from clang 22 (for -O1 and -O3, see symbols --opt-level)");
  }
  warn(finding + "; their counts are kept only if they fit the new build");
}

}  // namespace profpipe::match

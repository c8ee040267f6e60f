#include "match/instr/site_index.h"

#include <algorithm>

#include "match/instr/tuning.h"
#include "support/parallel.h"

namespace profpipe::match {
namespace {

constexpr const auto& kSearch = kInstrTuning.search;

}  // namespace

SiteIndex::SiteIndex(const std::vector<ProfiledFunction>& functions, const Origins& origins,
                     const MatchState& state)
    : first_(functions.data()), sites_(functions.size()), by_function_(functions.size()) {
  for_each_index(functions.size(), state.threads, [&](size_t i, unsigned) {
    const ProfiledFunction& function = functions[i];
    if (function.hottest == 0) return;
    for (SiteFeatures& features :
         describe_sites(*function.layout, Side::kOld, origins, state.tokenizer)) {
      if (function.flow.blocks[features.site->block] > 0)
        sites_[i].push_back({&function, std::move(features)});
    }
    for (const OldSite& site : sites_[i])
      by_function_[i].push_back({site.features.lines.back().offset, &site});
    std::ranges::stable_sort(by_function_[i], {}, &Entry::offset);
  });
  for (const std::vector<OldSite>& sites : sites_) {
    for (const OldSite& site : sites) {
      for (const SourceLine& line : llvm::ArrayRef(site.features.lines).take_front(kSearch.frames))
        by_definition_[line.definition].push_back({line.offset, &site});
    }
  }
  for (auto& [definition, entries] : by_definition_) keep_hottest_copies(entries);
}

void SiteIndex::keep_hottest_copies(Entries& entries) {
  const auto identity = [](const Entry& entry) {
    const Layout::Site& site = entry.site->site();
    return std::tuple(entry.offset, entry.site->features.lines.front().hash(), site.place.column,
                      site.test, site.kind);
  };
  std::ranges::stable_sort(entries, {}, [&](const Entry& entry) {
    return std::pair(identity(entry), ~entry.site->count());
  });
  Entries kept;
  for (const Entry& entry : entries) {
    if (kept.size() < kSearch.copies || identity(kept.end()[-kSearch.copies]) != identity(entry))
      kept.push_back(entry);
  }
  entries = std::move(kept);
}

void SiteIndex::visit_nearest(const Entries& entries, int32_t offset, size_t most, Visit visit) {
  auto last = std::ranges::lower_bound(entries, offset, {}, &Entry::offset);
  for (auto first = last; most > 0 && (first != entries.begin() || last != entries.end()); --most) {
    const bool goes_back =
        last == entries.end() ||
        (first != entries.begin() && offset - first[-1].offset < last->offset - offset);
    visit(*(goes_back ? --first : last++)->site);
  }
}

void SiteIndex::visit_function(const ProfiledFunction& function, int32_t offset,
                               Visit visit) const {
  visit_nearest(by_function_[&function - first_], offset, kSearch.in_predecessor, visit);
}

void SiteIndex::visit_copies(const SourceLine& line, Visit visit) const {
  if (const auto found = by_definition_.find(line.definition); found != by_definition_.end())
    visit_nearest(found->second, line.offset, kSearch.in_frame, visit);
}

}  // namespace profpipe::match

#include "remarks/compare/reversals.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <map>
#include <set>

#include "kind/comparison.h"

namespace profpipe::remarks {
namespace {

using kind::kNew;
using kind::kOld;
using Place = std::pair<uint32_t, uint32_t>;  // A line and a column.

/// What one pass decided at one place of a function. Copies of the code may fare differently.
struct Site {
  SourceLocation location;
  std::string_view function;
  bool has_passed = false;
  bool has_missed = false;
  std::vector<uint32_t> remarks = {};  // With those that give the reasons.
  std::set<std::string_view> reasons = {};
};

/// The sites of one pass in one function and file, in each build.
struct Series {
  bool is_of_loops = false;
  std::array<std::map<Place, Site>, 2> sites;
};

using SeriesKey = std::tuple<uint64_t, std::string_view, std::string_view>;

/// Whether the loops are the same but in another order, as far as their columns tell.
bool are_reordered(const Series& series) {
  std::array<std::vector<uint32_t>, 2> columns;
  for (const kind::Side side : {kOld, kNew}) {
    for (const auto& [place, site] : series.sites[side]) columns[side].push_back(place.second);
  }
  if (columns[kOld] == columns[kNew]) return false;
  for (std::vector<uint32_t>& side : columns) std::ranges::sort(side);
  return columns[kOld] == columns[kNew];
}

class Finder {
 public:
  Finder(const FileMap& files, Fingerprinter& fingerprinter, LineMap& lines)
      : files_(files), fingerprinter_(fingerprinter), lines_(lines) {}

  void add_build(kind::Side side, const Set& remarks) {
    reversals_[side].resize(remarks.size());
    std::multimap<std::pair<std::string_view, Reason>, uint32_t> analyses;
    std::vector<std::pair<Site*, Reason>> cited;
    Remark remark;
    for (uint32_t number = 0; number < remarks.size(); ++number) {
      remarks.expand(number, remark, /*with_arguments=*/false);
      if (remark.is_analysis()) {
        if (remark.is_about_loop())
          analyses.insert({{remark.function, {remark.name, remark.location}}, number});
      } else if (Site* site = site_of(side, remark)) {
        (remark.is_missed() ? site->has_missed : site->has_passed) = true;
        site->remarks.push_back(number);
        for (const Reason& reason : remark.reasons) cited.emplace_back(site, reason);
      }
    }
    for (const auto& [site, reason] : cited) {
      site->reasons.insert(reason.name);
      for (auto [at, end] = analyses.equal_range({site->function, reason}); at != end; ++at)
        site->remarks.push_back(at->second);
    }
  }

  Reversals finish() {
    for (Series& series : llvm::make_second_range(series_)) {
      pair_by_diff(series);
      auto& [before, after] = series.sites;
      if (!series.is_of_loops || are_reordered(series)) continue;
      if (before.size() != after.size()) {
        pair_by_reasons(series);
        continue;
      }
      for (const auto& [from, to] : llvm::zip(before, after)) pair(from.second, to.second);
    }
    return std::move(reversals_);
  }

 private:
  /// Returns null for a place that nothing could pair. The old build must be added first.
  Site* site_of(kind::Side side, const Remark& remark) {
    if (!remark.location || remark.location->line == 0) return nullptr;
    const SourceLocation& at = *remark.location;
    if (side == kOld && !remark.is_about_loop() && !lines_.has_diff(at)) return nullptr;
    const SeriesKey key(fingerprinter_.function(remark.function), remark.pass,
                        full_name(side == kOld ? files_(at) : at));
    const auto series = side == kOld ? series_.try_emplace(key).first : series_.find(key);
    if (series == series_.end()) return nullptr;
    series->second.is_of_loops = remark.is_about_loop();
    return &series->second.sites[side]
                .try_emplace({at.line, at.column}, Site{at, remark.function})
                .first->second;
  }

  /// Removes the sites that it pairs.
  void pair_by_diff(Series& series) {
    std::map<Place, Site>& after = series.sites[kNew];
    std::erase_if(series.sites[kOld], [&](const auto& entry) {
      const std::optional<SourceLocation> now = lines_.exactly(entry.second.location);
      if (!now) return false;
      if (const auto same = after.extract({now->line, now->column}))
        pair(entry.second, same.mapped());
      return true;
    });
  }

  /// If fewer loops are vectorized, and one is missed for reasons that no old loop had, then that
  /// is taken for the nearest loop that was vectorized.
  void pair_by_reasons(const Series& series) {
    std::multimap<uint32_t, const Site*> vectorized;  // By line.
    std::set<std::set<std::string_view>> old_reasons;
    for (const Site& site : llvm::make_second_range(series.sites[kOld])) {
      if (site.has_missed) old_reasons.insert(site.reasons);
      if (site.has_passed) vectorized.emplace(site.location.line, &site);
    }
    const auto after = llvm::make_second_range(series.sites[kNew]);
    const size_t kept = llvm::count_if(after, [](const Site& site) { return site.has_passed; });
    for (const Site& site : after) {
      if (vectorized.size() <= kept) return;
      if (site.has_passed || old_reasons.contains(site.reasons)) continue;
      auto nearest = vectorized.upper_bound(site.location.line);
      if (nearest != vectorized.begin()) --nearest;
      pair(*vectorized.extract(nearest).mapped(), site);
    }
  }

  void pair(const Site& before, const Site& after) {
    if (before.has_passed == after.has_passed && before.has_missed == after.has_missed) return;
    ++count_;
    for (const uint32_t number : before.remarks) reversals_[kOld][number] = count_;
    for (const uint32_t number : after.remarks) reversals_[kNew][number] = count_;
    lines_.add_anchor(before.location, after.location, before.function);
  }

  const FileMap& files_;
  Fingerprinter& fingerprinter_;
  LineMap& lines_;
  std::map<SeriesKey, Series> series_;
  Reversals reversals_;
  uint32_t count_ = 0;
};

}  // namespace

Reversals find_reversals(const std::array<const Set*, 2>& builds, const FileMap& files,
                         Fingerprinter& fingerprinter, LineMap& lines) {
  Finder finder(files, fingerprinter, lines);
  for (const kind::Side side : {kOld, kNew}) finder.add_build(side, *builds[side]);
  return finder.finish();
}

}  // namespace profpipe::remarks

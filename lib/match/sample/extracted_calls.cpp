#include "match/sample/extracted_calls.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <set>

#include "match/sample/site_estimates.h"
#include "match/tuning.h"
#include "support/sort_unique.h"

namespace profpipe::match {
namespace {

/// Where a node's calls were. A place is the number of earlier lines with both a count and code.
class CallPlaces {
 public:
  CallPlaces(const InlineForest::Node& node, const symbols::LocationTable& locations) {
    for (const sample::Count& count : node.counts) {
      if (count.is_line() && std::ranges::binary_search(locations.sites, count.location.offset, {},
                                                        &symbols::Site::offset))
        lines_.push_back(count.location.offset);
    }
    sort_unique(lines_);
    for (const sample::Count& call :
         llvm::concat<const sample::Count>(node.counts, node.lost_calls)) {
      if (call.is_line()) continue;
      if (signed_offset(call.location.offset, false) < 0) {
        anywhere_.insert(call.name);
      } else {
        places_[call.name].insert(place_of(call.location.offset));
      }
    }
  }

  size_t place_of(uint32_t offset) const {
    return std::ranges::lower_bound(lines_, offset) - lines_.begin();
  }

  /// Whether `callee` was called near any of `others`.
  bool is_near(Name callee, const std::set<size_t>& others) const {
    if (anywhere_.contains(callee)) return true;
    const auto [fewer, more] =
        std::minmax(places_.at(callee), others,
                    [](const auto& a, const auto& b) { return a.size() < b.size(); });
    constexpr size_t kReach = kTuning.inference.max_lines_to_helper;
    return llvm::any_of(fewer, [&](size_t place) {
      return more.lower_bound(place - std::min(place, kReach)) != more.upper_bound(place + kReach);
    });
  }

 private:
  std::vector<uint32_t> lines_;
  std::map<Name, std::set<size_t>> places_;
  std::set<Name> anywhere_;  // The callees on line 0.
};

/// The calls of a new function.
struct Helper {
  double sites = 0;
  double estimated_calls = 0;
  std::set<size_t> places;
  uint64_t raise = 0;  // For each site.
};

}  // namespace

void follow_extracted_calls(std::vector<uint64_t>& counts, const MatchState& state,
                            const InlineForest::Node& node,
                            const std::map<Name, double>& stray_calls,
                            const symbols::LocationTable& locations) {
  std::map<Name, double> missing = stray_calls;
  for (const sample::Count& call : node.lost_calls)
    missing[call.name] += static_cast<double>(call.value);
  if (missing.empty()) return;
  const CallPlaces places(node, locations);
  std::map<Name, Helper> helpers;
  for (const auto& [site, count] : llvm::zip(locations.sites, counts)) {
    missing.erase(site.callee);
    if (!state.is_new(site.callee) || state.build.locations(site.callee) == nullptr) continue;
    Helper& helper = helpers[site.callee];
    helper.sites += 1;
    helper.estimated_calls += static_cast<double>(count);
    helper.places.insert(places.place_of(site.offset));
  }
  std::map<Name, llvm::SmallSetVector<Helper*, 2>> takers;
  for (auto& [name, helper] : helpers) {
    for (const symbols::Site& call : state.build.locations(name)->sites) {
      if (missing.contains(call.callee) && places.is_near(call.callee, helper.places))
        takers[call.callee].insert(&helper);
    }
  }
  for (const auto& [callee, group] : takers) {
    double shortfall = missing[callee];
    double sites = 0;
    for (const Helper* helper : group) {
      shortfall -= helper->estimated_calls;
      sites += helper->sites;
    }
    if (shortfall <= 0) continue;
    for (Helper* helper : group)
      helper->raise = std::max(helper->raise, scaled(1, shortfall / sites));
  }
  for (const auto& [site, count] : llvm::zip(locations.sites, counts)) {
    if (const auto helper = helpers.find(site.callee); helper != helpers.end())
      count = llvm::SaturatingAdd(count, helper->second.raise);
  }
}

}  // namespace profpipe::match

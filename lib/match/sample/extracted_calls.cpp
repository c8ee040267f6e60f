#include "match/sample/extracted_calls.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <set>

#include "match/sample/site_estimates.h"
#include "match/tuning.h"
#include "support/sort_unique.h"

namespace profpipe::match {
namespace {

/// Where a node's calls were, measured in the lines that have both a count and code.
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
        places_.emplace(call.name, place_of(call.location.offset));
      }
    }
  }

  bool is_near(Name callee, uint32_t offset) const {
    const size_t place = place_of(offset);
    const size_t reach = kTuning.inference.max_lines_to_helper;
    return anywhere_.contains(callee) ||
           places_.lower_bound({callee, place - std::min(place, reach)}) !=
               places_.upper_bound({callee, place + reach});
  }

 private:
  size_t place_of(uint32_t offset) const {
    return std::ranges::lower_bound(lines_, offset) - lines_.begin();
  }

  std::vector<uint32_t> lines_;
  std::set<std::pair<Name, size_t>> places_;
  std::set<Name> anywhere_;  // The callees on line 0.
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
  std::map<Name, std::vector<size_t>> sites_of_helper;
  for (const auto& [i, site] : llvm::enumerate(locations.sites)) {
    missing.erase(site.callee);
    if (state.is_new(site.callee) && state.build.locations(site.callee) != nullptr)
      sites_of_helper[site.callee].push_back(i);
  }
  std::map<Name, std::set<size_t>> sites_leading_to;
  for (const auto& [helper, sites] : sites_of_helper) {
    for (const symbols::Site& call : state.build.locations(helper)->sites) {
      const auto is_near = [&](size_t i) {
        return places.is_near(call.callee, locations.sites[i].offset);
      };
      if (missing.contains(call.callee) && llvm::any_of(sites, is_near))
        sites_leading_to[call.callee].insert(sites.begin(), sites.end());
    }
  }
  // Each callee is judged against the same estimates, so that their order does not matter.
  const std::vector<uint64_t> before = counts;
  for (const auto& [callee, sites] : sites_leading_to) {
    double shortfall = missing[callee];
    for (const size_t i : sites) shortfall -= static_cast<double>(before[i]);
    if (shortfall <= 0) continue;
    for (const size_t i : sites) {
      const uint64_t share = scaled(1, shortfall / static_cast<double>(sites.size()));
      counts[i] = std::max(counts[i], llvm::SaturatingAdd(before[i], share));
    }
  }
}

}  // namespace profpipe::match

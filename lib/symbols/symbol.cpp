#include "symbols/symbol.h"

#include <llvm/ADT/DenseSet.h>

#include <algorithm>
#include <span>

#include "names/guid.h"
#include "support/error.h"

namespace profpipe::symbols {
namespace {

Site merge_sites(std::span<const Site> sites) {
  Site merged = sites.front();
  merged.callee = Name::kNone;
  for (const Site& site : sites.subspan(1)) {
    if (merged.block == kNoBlock || (merged.is_light && !site.is_light)) merged.block = site.block;
    merged.shape += site.shape;
    merged.prototype = std::max(merged.prototype, site.prototype);
    merged.calls_indirectly |= site.calls_indirectly;
    merged.is_light &= site.is_light;
    merged.is_ignored &= site.is_ignored;
  }
  merged.has_only_calls = !merged.is_ignored && std::ranges::all_of(sites, [](const Site& site) {
    return site.is_ignored || site.has_only_calls;
  });
  return merged;
}

}  // namespace

void LocationTable::normalize() {
  std::ranges::stable_sort(sites, {}, &Site::key);
  std::vector<Site> result;
  for (auto first = sites.begin(); first != sites.end();) {
    const auto last = std::find_if(first, sites.end(),
                                   [&](const Site& site) { return site.key() != first->key(); });
    Site merged = merge_sites({first, last});
    llvm::SmallDenseSet<uint64_t> callees;
    for (; first != last; ++first) {
      if (first->callee == Name::kNone || !callees.insert(names::index(first->callee)).second)
        continue;
      merged.callee = first->callee;
      result.push_back(merged);
    }
    if (callees.empty()) result.push_back(merged);
  }
  sites = std::move(result);
}

void LocationTable::append(const LocationTable& other) {
  sites.insert(sites.end(), other.sites.begin(), other.sites.end());
  if (blocks == other.blocks) return;
  blocks.clear();
  for (Site& site : sites) site.block = kNoBlock;
}

uint64_t local_guid(std::string_view source, std::string_view name) {
  return names::guid_of(concat(source.empty() ? "<unknown>" : source, ";", name));
}

}  // namespace profpipe::symbols

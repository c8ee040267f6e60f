#include "symbols/symbol.h"

#include <llvm/ADT/DenseSet.h>

#include <algorithm>
#include <span>

#include "names/guid.h"
#include "support/error.h"

namespace profpipe::symbols {
namespace {

Site joined(std::span<const Site> sites) {
  Site whole = sites.front();
  whole.callee = Name::kNone;
  for (const Site& site : sites.subspan(1)) {
    if (whole.block == kNoBlock || (whole.is_light && !site.is_light)) whole.block = site.block;
    whole.shape += site.shape;
    whole.calls_indirectly |= site.calls_indirectly;
    whole.is_light &= site.is_light;
  }
  return whole;
}

}  // namespace

void Outline::tidy() {
  std::ranges::stable_sort(sites, {}, &Site::place);
  std::vector<Site> result;
  for (auto first = sites.begin(); first != sites.end();) {
    const auto last = std::find_if(
        first, sites.end(), [&](const Site& site) { return site.place() != first->place(); });
    Site whole = joined({first, last});
    llvm::SmallDenseSet<uint64_t> callees;
    for (; first != last; ++first) {
      if (first->callee == Name::kNone || !callees.insert(names::index(first->callee)).second)
        continue;
      whole.callee = first->callee;
      result.push_back(whole);
    }
    if (callees.empty()) result.push_back(whole);
  }
  sites = std::move(result);
}

void Outline::append(const Outline& other) {
  sites.insert(sites.end(), other.sites.begin(), other.sites.end());
  if (blocks == other.blocks) return;
  blocks.clear();
  for (Site& site : sites) site.block = kNoBlock;
}

uint64_t local_guid(std::string_view source, std::string_view name) {
  return names::guid_of(concat(source.empty() ? "<unknown>" : source, ";", name));
}

}  // namespace profpipe::symbols

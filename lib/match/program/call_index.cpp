#include "match/program/call_index.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <numeric>

namespace profpipe::match {

CallIndex::Relation::Relation(const std::vector<std::pair<Name, Name>>& entries, size_t names,
                              const names::Order& order)
    : starts_(names + 2), values_(entries.size()) {
  for (const auto& [key, value] : entries) ++starts_[names::index(key) + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (const auto& [key, value] : entries) values_[starts_[names::index(key) + 1]++] = value;
  for (size_t i = 0; i < names; ++i)
    std::sort(values_.begin() + starts_[i], values_.begin() + starts_[i + 1], std::cref(order));
}

CallIndex::CallIndex(const Build& build, const names::Pool& pool, const names::Order& order)
    : order_(order) {
  std::vector<std::pair<Name, Name>> calls;
  for (const Build::Function& function : build.functions()) {
    if (function.has_name_collision) continue;
    const size_t first = calls.size();
    for (const symbols::Site& site : function.locations.sites) {
      if (site.callee != Name::kNone) calls.emplace_back(function.name, site.callee);
    }
    std::sort(calls.begin() + first, calls.end());
    calls.erase(std::unique(calls.begin() + first, calls.end()), calls.end());
  }
  callees_ = Relation(calls, pool.size(), order);
  for (auto& [caller, callee] : calls) std::swap(caller, callee);
  callers_ = Relation(calls, pool.size(), order);
}

bool CallIndex::calls(Name caller, Name callee) const {
  // Each step of a binary search looks up a rank, so scanning a short list is faster.
  constexpr size_t kMaxScanned = 256;
  const llvm::ArrayRef<Name> callees = callees_[caller];
  return callees.size() <= kMaxScanned
             ? llvm::is_contained(callees, callee)
             : std::ranges::binary_search(callees, callee, std::cref(order_));
}

}  // namespace profpipe::match

#include "sample/profile.h"

#include <algorithm>

#include "support/error.h"
#include "support/sort_unique.h"

namespace profpipe::sample {

void Profile::change_flags(Flags on, Flags off) {
  flags = (flags | on) & ~off;
  for (Function& function : functions) function.flags = flags;
}

std::strong_ordering compare_contexts(const Function& a, const Function& b,
                                      const names::Order& order) {
  const auto frame = [&](const Function& function, size_t i) {
    const Frame at =
        i < function.callers.size() ? function.callers[i] : Frame{function.root().name};
    return std::pair(order.rank(at.name), at.site);
  };
  for (size_t i = 0; i <= std::min(a.callers.size(), b.callers.size()); ++i) {
    if (const auto result = frame(a, i) <=> frame(b, i); std::is_neq(result)) return result;
  }
  return a.callers.size() <=> b.callers.size();
}

void sort_profile(Profile& profile, const names::Order& order) {
  std::ranges::sort(profile.functions, [&](const Function& a, const Function& b) {
    if (a.root().total != b.root().total) return a.root().total > b.root().total;
    const auto result = compare_contexts(a, b, order);
    return std::is_neq(result) ? std::is_lt(result) : a.root().checksum < b.root().checksum;
  });
  sort_unique(profile.symbols, order);
}

std::vector<Name> used_names(const Profile& profile, const names::Pool& pool,
                             const names::Order& order) {
  std::vector<Name> by_rank(pool.size(), Name::kNone);
  const auto mark = [&](const auto& entries) {
    for (const auto& entry : entries) {
      if (entry.name != Name::kNone) by_rank[order.rank(entry.name)] = entry.name;
    }
  };
  for (const Function& function : profile.functions) {
    mark(function.callers);
    mark(function.bodies);
    mark(function.counts);
    mark(function.vtables);
  }
  std::erase(by_rank, Name::kNone);
  return by_rank;
}

}  // namespace profpipe::sample

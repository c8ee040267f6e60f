#pragma once

#include <algorithm>
#include <functional>

namespace profpipe {

/// Sorts a container and drops the repeats.
template <typename Container, typename Less = std::less<>>
void sort_unique(Container& items, const Less& less = {}) {
  std::ranges::sort(items, std::cref(less));
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace profpipe

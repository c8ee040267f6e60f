// A workload for tsl::robin_map: fill, search, thin out and copy hash tables.
#include <tsl/robin_map.h>
#include <tsl/robin_set.h>

#include <cstdint>
#include <cstdio>
#include <string>

namespace {

std::uint64_t state = 88172645463325252;

int below(int limit) {
  state ^= state << 13;
  state ^= state >> 7;
  state ^= state << 17;
  return static_cast<int>(state % limit);
}

}  // namespace

int main() {
  std::size_t total = 0;
  for (int round = 0; round < 12; ++round) {
    tsl::robin_map<int, int> map;
    tsl::robin_set<std::string> set;
    for (int i = 0; i < 15000; ++i) {
      ++map[below(1 << 14) * 7];
      total += map.count(below(100000));
      if (i % 3 == 0)
        map.erase(below(1 << 14) * 7);
      if (i % 6 == 0)
        set.insert("k" + std::to_string(below(2000)));
    }
    const auto copy = map;
    for (const auto& entry : copy)
      total += entry.second;
    total += set.size();
  }
  std::printf("%zu\n", total);
}

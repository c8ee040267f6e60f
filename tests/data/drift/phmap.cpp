// A workload for parallel-hashmap: fill, search and thin out hash tables and a B-tree.
#include <parallel_hashmap/btree.h>
#include <parallel_hashmap/phmap.h>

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

template <typename Map>
std::size_t churn(int steps) {
  Map map;
  std::size_t total = 0;
  for (int i = 0; i < steps; ++i) {
    ++map[below(steps)];
    total += map.count(below(steps));
    if (i % 4 == 0)
      map.erase(below(steps));
  }
  for (const auto& entry : map)
    total += entry.second;
  return total;
}

std::size_t count_words(int steps) {
  phmap::node_hash_map<std::string, int> words;
  for (int i = 0; i < steps; ++i)
    ++words["word" + std::to_string(below(steps / 3))];
  return words.size();
}

}  // namespace

int main() {
  std::size_t total = 0;
  for (int round = 0; round < 12; ++round) {
    total += churn<phmap::flat_hash_map<int, int>>(12000);
    total += churn<phmap::parallel_flat_hash_map<std::int64_t, int>>(6000);
    total += churn<phmap::btree_map<int, int>>(2000);
    total += count_words(3000);
  }
  std::printf("%zu\n", total);
}

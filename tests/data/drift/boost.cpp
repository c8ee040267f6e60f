// A workload for Boost: hash tables, flat and multi-index containers, and text.
#include <boost/algorithm/string.hpp>
#include <boost/container/flat_map.hpp>
#include <boost/container/small_vector.hpp>
#include <boost/dynamic_bitset.hpp>
#include <boost/lexical_cast.hpp>
#include <boost/unordered_map.hpp>
#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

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

std::size_t sum_fields() {
  std::string line;
  for (int i = 0; i < 40; ++i)
    line += " " + boost::lexical_cast<std::string>(below(100000)) + ",";
  line += "0";
  std::vector<std::string> fields;
  boost::split(fields, line, boost::is_any_of(",;"));
  boost::container::small_vector<int, 8> numbers;
  for (const std::string& field : fields)
    numbers.push_back(boost::lexical_cast<int>(boost::trim_copy(field)));
  boost::dynamic_bitset<> seen(4096);
  for (const int number : numbers)
    seen.set(number % 4096);
  return seen.count();
}

}  // namespace

int main() {
  std::size_t total = 0;
  for (int round = 0; round < 20; ++round) {
    total += churn<boost::unordered_map<int, int>>(4000);
    total += churn<boost::container::flat_map<int, int>>(1000);
    for (int i = 0; i < 15; ++i)
      total += sum_fields();
  }
  std::printf("%zu\n", total);
}

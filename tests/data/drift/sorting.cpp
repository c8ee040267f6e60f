// A workload with deep inlining that needs only the standard library.
#include <algorithm>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

int main(int argc, char**) {
  std::vector<std::string> words;
  for (unsigned i = 0, state = argc; i < 2000; ++i)
    words.push_back(std::to_string((state = state * 1103515245 + 12345) % 997));
  std::sort(words.begin(), words.end());
  std::map<std::string, int> counts;
  for (const std::string& word : words)
    ++counts[word];
  std::printf("%zu\n", counts.size());
}

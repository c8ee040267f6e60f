#include "match/sample/inline_forest.h"

#include <algorithm>

namespace profpipe::match {

uint32_t InlineForest::add_root(Name name, uint64_t checksum) {
  nodes_.push_back({{.name = name, .checksum = checksum}});
  return size() - 1;
}

uint32_t InlineForest::inlinee(uint32_t parent, sample::Location site, Name name,
                               uint64_t checksum) {
  const auto [entry, is_new] = indexes_.try_emplace({parent, site, name, checksum}, size());
  if (is_new) {
    nodes_[parent].inlinees.push_back(size());
    nodes_.push_back({{site, parent, name, checksum}});
  }
  return entry->second;
}

bool InlineForest::has_inlinee(uint32_t parent, sample::Location site, Name name) const {
  return indexes_.lower_bound({parent, site, name, 0}) !=
         indexes_.upper_bound({parent, site, name, UINT64_MAX});
}

std::vector<sample::Function> InlineForest::take(const sample::Function& first) {
  for (uint32_t i = size(); i-- > 0;) {
    Node& node = nodes_[i];
    node.body.total = static_cast<uint64_t>(std::clamp<__int128>(node.own_total, 0, UINT64_MAX));
    if (node.body.parent != sample::kNoBody) nodes_[node.body.parent].own_total += node.body.total;
  }

  std::vector<sample::Function> functions;
  // For each node, the indexes of its function and of its body in that function.
  std::vector<std::pair<size_t, uint32_t>> homes;
  for (Node& node : nodes_) {
    size_t home = functions.size();
    if (node.body.parent != sample::kNoBody) {
      std::tie(home, node.body.parent) = homes[node.body.parent];
    } else if (functions.empty()) {
      functions.push_back(first);
    } else {
      functions.emplace_back().flags = first.flags;
      functions.back().head = node.entries;
    }
    sample::Function& function = functions[home];
    const auto index = static_cast<uint32_t>(function.bodies.size());
    homes.emplace_back(home, index);
    function.bodies.push_back(node.body);
    for (const sample::Count& count : node.counts) function.counts.emplace_back(count).body = index;
    for (const sample::Count& count : node.vtables)
      function.vtables.emplace_back(count).body = index;
  }
  nodes_.clear();
  indexes_.clear();
  return functions;
}

}  // namespace profpipe::match

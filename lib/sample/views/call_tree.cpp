#include "sample/views/call_tree.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <map>

#include "support/error.h"

namespace profpipe::sample {

std::vector<CallNode> call_tree(const Profile& profile) {
  std::vector<CallNode> nodes;
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, uint32_t> known;
  const auto child = [&](uint32_t parent, Name name) {
    const auto [entry, is_new] = known.try_emplace({parent, index(name)}, nodes.size());
    if (is_new) nodes.push_back({parent, name});
    return entry->second;
  };
  std::vector<uint32_t> node_indexes;
  for (const Function& function : profile.functions) {
    uint32_t top = kNoBody;
    for (const Frame& frame : function.callers) top = child(top, frame.name);
    node_indexes.clear();
    for (const Body& body : function.bodies)
      node_indexes.push_back(
          child(body.parent == kNoBody ? top : node_indexes[body.parent], body.name));
    for (const Count& count : function.counts) {
      uint64_t& own = nodes[node_indexes[count.body]].own;
      if (count.is_line()) own = llvm::SaturatingAdd(own, count.value);
    }
  }
  for (CallNode& node : llvm::reverse(nodes)) {
    node.total = llvm::SaturatingAdd(node.total, node.own);
    if (node.parent != kNoBody)
      nodes[node.parent].total = llvm::SaturatingAdd(nodes[node.parent].total, node.total);
  }

  std::vector<CallNode> kept;
  node_indexes.clear();
  for (CallNode node : nodes) {
    node_indexes.push_back(static_cast<uint32_t>(kept.size()));
    if (node.parent != kNoBody) node.parent = node_indexes[node.parent];
    if (node.total > 0) kept.push_back(node);
  }
  return kept;
}

std::string folded_stacks(const Profile& profile, const names::Pool& pool) {
  const std::vector<CallNode> nodes = call_tree(profile);
  std::map<std::string, uint64_t> stacks;  // Two functions may have one readable name.
  std::vector<Name> chain;
  for (uint32_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].own == 0) continue;
    chain.clear();
    for (uint32_t at = i; at != kNoBody; at = nodes[at].parent) chain.push_back(nodes[at].name);
    std::string stack;
    for (const Name name : llvm::reverse(chain)) {
      std::string frame =
          printable(pool.demangled(name).empty() ? pool.label(name) : pool.demangled(name));
      std::ranges::replace(frame, ';', ':');  // The format has no escape.
      stack += (stack.empty() ? "" : ";") + frame;
    }
    uint64_t& count = stacks[stack];
    count = llvm::SaturatingAdd(count, nodes[i].own);
  }
  std::string text;
  for (const auto& [stack, count] : stacks) text += concat(stack, " ", count, "\n");
  return text;
}

}  // namespace profpipe::sample

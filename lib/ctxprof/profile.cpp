#include "ctxprof/profile.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <numeric>
#include <tuple>

namespace profpipe::ctxprof {
namespace {

auto identity(const Node& node, uint32_t parent) {
  return std::tuple(parent, node.role, node.callsite, node.guid, node.counters.size());
}

}  // namespace

void offer_label(Labels& labels, uint64_t guid, std::string_view function,
                 std::string_view demangled) {
  Label& kept = labels[guid];
  if (kept.function.empty() || function < kept.function) kept = {std::string(function), ""};
  if (function == kept.function && !demangled.empty() &&
      (kept.demangled.empty() || demangled < kept.demangled)) {
    kept.demangled = demangled;
  }
}

void Profile::add(const Forest& forest, uint64_t weight) {
  const auto accumulate = [&](uint64_t& sum, uint64_t value) {
    bool overflowed = false;
    sum = llvm::SaturatingMultiplyAdd(value, weight, sum, &overflowed);
    has_saturated_ |= overflowed;
  };
  std::vector<uint32_t> indexes;
  indexes.reserve(forest.size());
  for (const Node& node : forest) {
    const uint32_t parent = node.parent == kNoParent ? kNoParent : indexes[node.parent];
    const uint64_t hash =
        mix(node.guid + node.counters.size(), uint64_t{parent} << 32 | node.callsite);
    const auto known = index_.find(hash, [&](uint32_t i) {
      return identity(nodes_[i], nodes_[i].parent) == identity(node, parent);
    });
    indexes.push_back(known.value_or(nodes_.size()));
    if (!known) {
      index_.insert(hash, nodes_.size());
      nodes_.push_back({node.role, parent, node.callsite, node.guid});
      nodes_.back().counters.resize(node.counters.size());
    }
    Node& sum = nodes_[indexes.back()];
    accumulate(sum.root_entries, node.root_entries);
    for (size_t i = 0; i < node.counters.size(); ++i) accumulate(sum.counters[i], node.counters[i]);
  }
}

void Profile::absorb(const Profile& other) {
  add(other.nodes_, 1);
  has_saturated_ |= other.has_saturated_;
}

Forest Profile::take_sorted(const Warn& warn) {
  if (has_saturated_) warn("a contextual counter overflowed, and stays at 2^64-1");
  index_ = {};
  Forest nodes = std::exchange(nodes_, {});
  std::vector<uint32_t> subtree_sizes(nodes.size(), 1);  // Each size includes the node itself.
  for (size_t i = nodes.size(); i-- > 0;) {
    if (nodes[i].parent != kNoParent) subtree_sizes[nodes[i].parent] += subtree_sizes[i];
  }

  // Sorting by parent, with the top-level nodes first, assigns each node its preorder index before
  // its children need it.
  std::vector<uint32_t> order(nodes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t i) { return identity(nodes[i], nodes[i].parent + 1); });
  std::vector<uint32_t> indexes(nodes.size());
  Forest sorted(nodes.size());
  uint32_t parent = kNoParent;
  uint32_t next = 0;
  for (const uint32_t i : order) {
    if (std::exchange(parent, nodes[i].parent) != nodes[i].parent) next = indexes[parent] + 1;
    indexes[i] = std::exchange(next, next + subtree_sizes[i]);
    sorted[indexes[i]] = std::move(nodes[i]);
    if (parent != kNoParent) sorted[indexes[i]].parent = indexes[parent];
  }
  return sorted;
}

}  // namespace profpipe::ctxprof

// The inline trees that one old function is rewritten into, while they are under construction.
// There can be several, because an inlinee that has lost its call becomes a top-level function.
#pragma once

#include <deque>
#include <map>
#include <tuple>
#include <vector>

#include "sample/function.h"

namespace profpipe::match {

using names::Name;

class InlineForest {
 public:
  struct Node {
    sample::Body body;  // `parent` is the index of a node, and `total` is set by take().

    /// The node's total minus those of its inlinees. A profile's totals are not exact sums, so this
    /// can be negative. It lets a total follow inlinees that are added or removed, and otherwise
    /// stay as it was.
    __int128 own_total = 0;

    uint64_t entries = 0;            // An estimate of how often it was entered.
    uint64_t estimated_entries = 0;  // An estimate from the code around it, for a node that is new.
    bool has_changed = false;        // Its code differs from what was profiled.
    bool is_behind_pointer = false;  // It was renamed, and its site makes only an indirect call.
    std::vector<sample::Count> counts = {};
    std::vector<sample::Count> vtables = {};
    std::vector<uint32_t> inlinees = {};

    /// The call targets whose location was dropped. Each has that of the line before it instead.
    /// They are not written.
    std::vector<sample::Count> lost_calls = {};
  };

  /// The first root must be the old function itself.
  uint32_t add_root(Name name, uint64_t checksum);

  /// Finds or adds an inlinee, and returns its index.
  uint32_t inlinee(uint32_t parent, sample::Location site, Name name, uint64_t checksum);

  bool has_inlinee(uint32_t parent, sample::Location site, Name name) const;

  Node& operator[](uint32_t node) { return nodes_[node]; }
  const Node& operator[](uint32_t node) const { return nodes_[node]; }
  uint32_t size() const { return static_cast<uint32_t>(nodes_.size()); }

  /// Returns a function for each root, and empties the forest. The first function takes its flags,
  /// head count and calling context from `first`.
  std::vector<sample::Function> take(const sample::Function& first);

 private:
  std::deque<Node> nodes_;
  std::map<std::tuple<uint32_t, sample::Location, Name, uint64_t>, uint32_t> indexes_;
};

}  // namespace profpipe::match

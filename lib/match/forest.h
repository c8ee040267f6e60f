#pragma once

#include <deque>
#include <map>
#include <tuple>
#include <vector>

#include "match/spot.h"
#include "sample/function.h"

namespace profpipe::match {

/// The new inline trees that one old function turns into, while they are put together.
class Forest {
 public:
  struct Node {
    sample::Body body;  // Its parent is a node, and its total is not set.

    /// Its total less those of its inlinees. Totals are not sums, so this can be negative; keeping
    /// it lets a total follow the inlinees that come and go, and otherwise stay exact.
    __int128 own_total = 0;

    uint64_t entries = 0;          // An estimate of how often it was entered.
    uint64_t guessed_entries = 0;  // The same, going by the inlinees that were moved below it.
    bool has_changed = false;      // Its code is not what was profiled.
    std::vector<sample::Count> counts = {};
    std::vector<sample::Count> vtables = {};
    std::vector<uint32_t> inlinees = {};
  };

  /// The first root is the old function's own.
  uint32_t add_root(Name name, uint64_t checksum);

  /// Finds that inlinee, or adds it.
  uint32_t inlinee(uint32_t parent, Location site, Name name, uint64_t checksum);

  Node& operator[](uint32_t node) { return nodes_[node]; }
  uint32_t size() const { return static_cast<uint32_t>(nodes_.size()); }

  /// A function for each root. The first is `first` with its bodies and counts filled in.
  std::vector<sample::Function> take(const sample::Function& first);

 private:
  std::deque<Node> nodes_;
  std::map<std::tuple<uint32_t, Location, Name, uint64_t>, uint32_t> places_;
};

}  // namespace profpipe::match

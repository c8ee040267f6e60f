#pragma once

#include <llvm/ADT/DenseMap.h>

#include <cstdint>
#include <vector>

namespace profpipe::site {

/// Gives consecutive numbers to the items of a large table that one page or data file uses.
class Numbering {
 public:
  uint32_t operator()(uint32_t item) {
    const auto [entry, is_new] = numbers_.try_emplace(item, items_.size());
    if (is_new) items_.push_back(item);
    return entry->second;
  }

  /// The items, in the order of their numbers.
  const std::vector<uint32_t>& items() const { return items_; }

 private:
  llvm::DenseMap<uint32_t, uint32_t> numbers_;
  std::vector<uint32_t> items_;
};

}  // namespace profpipe::site

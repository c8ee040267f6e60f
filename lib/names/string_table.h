#pragma once

#include <llvm/Support/Allocator.h>

#include <optional>
#include <string_view>
#include <vector>

#include "names/guid.h"
#include "support/hash_index.h"

namespace profpipe::names {

/// Numbers distinct strings from 0, and keeps copies of them.
class StringTable {
 public:
  struct Added {
    uint32_t number;
    bool is_new;
  };

  Added add(std::string_view text) {
    const uint64_t hash = hash_of(text);
    if (const auto known = find(text, hash)) return {*known, false};
    index_.insert(hash, size());
    texts_.push_back(keep(text));
    return {static_cast<uint32_t>(size() - 1), true};
  }

  std::optional<uint32_t> find(std::string_view text) const { return find(text, hash_of(text)); }
  std::string_view operator[](uint32_t number) const { return texts_[number]; }
  size_t size() const { return texts_.size(); }

  /// A copy of `text` that lasts as long as the table's own strings.
  std::string_view keep(std::string_view text) {
    char* copy = storage_.Allocate<char>(text.size());
    return {copy, text.copy(copy, text.size())};
  }

  /// Returns the approximate memory use in bytes.
  size_t bytes() const { return storage_.getBytesAllocated() + 64 * size(); }

  void clear() {
    storage_.Reset();
    texts_.clear();
    index_.clear();
  }

 private:
  std::optional<uint32_t> find(std::string_view text, uint64_t hash) const {
    return index_.find(hash, [&](uint32_t i) { return texts_[i] == text; });
  }

  llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, 1 << 16> storage_;
  std::vector<std::string_view> texts_;
  HashIndex index_;
};

}  // namespace profpipe::names

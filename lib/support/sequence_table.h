#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Allocator.h>

#include <cstdint>
#include <vector>

#include "support/hash_index.h"

namespace profpipe {

/// Numbers distinct sequences of integers from 0, and keeps copies of them.
class SequenceTable {
 public:
  using Sequence = llvm::ArrayRef<uint32_t>;

  static uint64_t hash_of(Sequence sequence) {
    uint64_t hash = sequence.size();
    for (const uint32_t element : sequence) hash = mix(hash, element);
    return hash;
  }

  uint32_t add(Sequence sequence) {
    const uint64_t hash = hash_of(sequence);
    const auto known = index_.find(hash, [&](uint32_t i) { return sequences_[i] == sequence; });
    if (known) return *known;
    index_.insert(hash, size());
    sequences_.push_back(sequence.copy(storage_));
    return size() - 1;
  }

  /// Frees the memory that only add() needs. Nothing may be added afterwards.
  void seal() { index_ = {}; }

  Sequence operator[](uint32_t number) const { return sequences_[number]; }
  size_t size() const { return sequences_.size(); }

 private:
  llvm::BumpPtrAllocator storage_;
  std::vector<Sequence> sequences_;
  HashIndex index_;
};

}  // namespace profpipe

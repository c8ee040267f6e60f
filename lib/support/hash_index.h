// A hash index over an array that is stored elsewhere, and a function for combining hashes.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include <bit>
#include <cstdint>
#include <optional>

namespace profpipe {

/// Folds two words into a hash with one multiplication.
inline uint64_t mix(uint64_t a, uint64_t b) {
  const __uint128_t product =
      static_cast<__uint128_t>(a ^ 0x9e3779b97f4a7c15) * (b ^ 0xd1b54a32d192ed03);
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

/// Looks up the elements of an array that the caller owns. A slot holds only a hash and a position,
/// so keys are stored once and the table stays in cache.
class HashIndex {
 public:
  /// The position with this hash for which `matches(position)` holds.
  template <typename Matches>
  std::optional<uint32_t> find(uint64_t hash, const Matches& matches) const {
    const auto found = slots_.find_as(Query<Matches>{static_cast<uint32_t>(hash), matches});
    if (found == slots_.end()) return std::nullopt;
    return found->position;
  }

  void insert(uint64_t hash, size_t position) {
    // The table is kept at most half full, because a second probe costs a mispredicted branch.
    if (slots_.size() >= 32 && std::has_single_bit(slots_.size()))
      slots_.reserve(2 * slots_.size());
    slots_.insert({static_cast<uint32_t>(hash), static_cast<uint32_t>(position)});
  }

  void clear() { slots_.clear(); }

 private:
  static constexpr uint32_t kEmpty = UINT32_MAX;

  struct Slot {
    uint32_t hash;
    uint32_t position;
  };

  template <typename Matches>
  struct Query {
    uint32_t hash;
    const Matches& matches;
  };

  // NOLINTBEGIN(readability-identifier-naming): DenseSet asks for these names.
  struct Traits {
    static Slot getEmptyKey() { return {0, kEmpty}; }
    static Slot getTombstoneKey() { return {0, kEmpty - 1}; }
    static unsigned getHashValue(const auto& key) { return key.hash; }
    static bool isEqual(Slot a, Slot b) { return a.position == b.position; }
    template <typename Matches>
    static bool isEqual(const Query<Matches>& query, Slot slot) {
      return query.hash == slot.hash && slot.position != kEmpty && query.matches(slot.position);
    }
  };
  // NOLINTEND(readability-identifier-naming)

  llvm::DenseSet<Slot, Traits> slots_;
};

}  // namespace profpipe

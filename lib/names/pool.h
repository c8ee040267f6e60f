// Function names, stored once each and passed around as small numbers.
//
// A function that one input names and another identifies only by GUID gets the same Name in either
// order, so users of the pool need not distinguish the two cases.
#pragma once

#include <llvm/Support/Allocator.h>

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "names/guid.h"
#include "names/string_table.h"
#include "support/hash_index.h"

namespace profpipe::names {

/// The numbers depend on the order of interning, so output must never be ordered by them.
enum class Name : uint32_t { kNone = UINT32_MAX };  // NOLINT(performance-enum-size)

constexpr uint32_t index(Name name) { return static_cast<uint32_t>(name); }

/// Any number of threads may intern at once. The accessors may be used only after they have
/// stopped.
class Pool {
 public:
  struct Entry {
    Name name;
    std::string_view text;  // The pool's own copy.
    uint64_t guid;
  };

  Entry intern(std::string_view text) { return intern(text, guid_of(text)); }
  Entry intern(std::string_view text, uint64_t guid);
  Name intern_guid(uint64_t guid);

  /// Like guid(), but safe to call while other threads intern.
  uint64_t locked_guid(Name name);

  /// Records how a stream demangled a name. The lexicographically smallest spelling is kept.
  void offer_demangled(Name name, std::string_view text);

  /// Returns the recorded demangled name, or an empty string if no stream gave one.
  std::string_view demangled(Name name) const {
    return index(name) < demangled_.size() ? demangled_[index(name)] : "";
  }

  size_t size() const { return texts_.size(); }
  bool has_text(Name name) const { return text(name).data() != nullptr; }
  std::string_view text(Name name) const { return texts_[index(name)]; }
  uint64_t guid(Name name) const { return guids_[index(name)]; }

  /// The name that was interned by its text and has this GUID, or kNone.
  Name find(uint64_t guid) const;

  /// Returns the name's text, or its GUID in decimal if the text is unknown.
  std::string label(Name name) const;

 private:
  Name add(uint64_t guid);
  std::string_view keep(std::string_view text);

  std::mutex mutex_;
  llvm::BumpPtrAllocator storage_;
  std::vector<std::string_view> texts_;
  std::vector<uint64_t> guids_;
  std::vector<std::string_view> demangled_;
  HashIndex by_guid_;
};

/// Remembers the GUIDs of names, for a thread that meets the same names in one pool after another.
class GuidCache {
 public:
  uint64_t operator()(std::string_view text);

 private:
  StringTable texts_;
  std::vector<uint64_t> guids_;
};

/// A per-thread cache in front of a Pool. A cached name needs neither the pool's lock nor an MD5.
class Interner {
 public:
  explicit Interner(Pool& pool, GuidCache* guids = nullptr) : pool_(pool), guids_(guids) {}

  /// Calls `check(text)`, which may throw, for a name that is new to this interner.
  template <typename Check>
  Name intern(std::string_view text, const Check& check) {
    return entry(text, check).name;
  }

  Name intern(std::string_view text) {
    return intern(text, [](std::string_view) {});
  }

  /// Like intern(), but also returns the GUID, which Pool::guid() cannot give while threads intern.
  Pool::Entry entry(std::string_view text) {
    return entry(text, [](std::string_view) {});
  }

  uint64_t guid(Name name) { return pool_.locked_guid(name); }
  Name intern_guid(uint64_t guid) { return pool_.intern_guid(guid); }
  void offer_demangled(Name name, std::string_view text) { pool_.offer_demangled(name, text); }

 private:
  template <typename Check>
  const Pool::Entry& entry(std::string_view text, const Check& check) {
    const uint64_t hash = hash_of(text);
    const auto known = by_text_.find(hash, [&](uint32_t i) { return entries_[i].text == text; });
    if (known) return entries_[*known];
    check(text);
    return learn(text, hash);
  }

  const Pool::Entry& learn(std::string_view text, uint64_t hash);

  Pool& pool_;
  GuidCache* guids_;
  std::vector<Pool::Entry> entries_;
  HashIndex by_text_;
};

/// Orders a pool's names as LLVM does: first those known only by GUID, numerically, and then the
/// others, bytewise.
class Order {
 public:
  explicit Order(const Pool& pool);

  uint32_t rank(Name name) const { return ranks_[index(name)]; }
  bool operator()(Name a, Name b) const { return rank(a) < rank(b); }

 private:
  std::vector<uint32_t> ranks_;
};

}  // namespace profpipe::names

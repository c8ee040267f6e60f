// Function names, stored once each and passed around as small numbers.
//
// A function that one input names and another knows only by GUID is the same Name, whichever comes
// first, so no algorithm above has to care which it was given.
#pragma once

#include <llvm/Support/Allocator.h>

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "names/guid.h"
#include "support/hash_index.h"

namespace profpipe::names {

/// The numbers depend on the order of interning, so output must never be ordered by them.
enum class Name : uint32_t { kNone = UINT32_MAX };  // NOLINT(performance-enum-size)

constexpr uint32_t index(Name name) { return static_cast<uint32_t>(name); }

/// Any number of threads may intern at once. The accessors need them to have stopped.
class Pool {
 public:
  struct Entry {
    Name name;
    std::string_view text;  // The pool's own copy.
    uint64_t guid;
  };

  Entry intern(std::string_view text);
  Name intern_guid(uint64_t guid);

  /// guid(), for while other threads intern.
  uint64_t locked_guid(Name name);

  /// Remembers how a stream demangled a name. Of several spellings the least stays.
  void offer_demangled(Name name, std::string_view text);

  /// Empty if no stream gave one.
  std::string_view demangled(Name name) const {
    return index(name) < demangled_.size() ? demangled_[index(name)] : "";
  }

  size_t size() const { return texts_.size(); }
  bool has_text(Name name) const { return text(name).data() != nullptr; }
  std::string_view text(Name name) const { return texts_[index(name)]; }
  uint64_t guid(Name name) const { return guids_[index(name)]; }

  /// The name that was interned by its text and has this GUID, or kNone.
  Name find(uint64_t guid) const;

  /// The text, or else the GUID in decimal.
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

/// One thread's way into a pool. A name that it has met costs neither the lock nor an MD5.
class Interner {
 public:
  explicit Interner(Pool& pool) : pool_(pool) {}

  /// Calls `check(text)`, which may throw, for a name that is new to this interner.
  template <typename Check>
  Name intern(std::string_view text, const Check& check) {
    return entry(text, check).name;
  }

  Name intern(std::string_view text) {
    return intern(text, [](std::string_view) {});
  }

  /// The same with its GUID, which the pool cannot be asked for while other threads intern.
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
  std::vector<Pool::Entry> entries_;
  HashIndex by_text_;
};

/// LLVM's order of a pool's names: those known only by GUID by its value, then the rest by bytes.
class Order {
 public:
  explicit Order(const Pool& pool);

  uint32_t rank(Name name) const { return ranks_[index(name)]; }
  bool operator()(Name a, Name b) const { return rank(a) < rank(b); }

 private:
  std::vector<uint32_t> ranks_;
};

}  // namespace profpipe::names

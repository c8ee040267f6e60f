#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <vector>

#include "memprof/stacks.h"
#include "support/error.h"
#include "support/hash_index.h"

namespace profpipe::memprof {

/// The sum of MemProf runs. Two contexts are combined if they have the same hash and ordinal. A
/// frame is marked inline if any run marks it so.
class Profile {
 public:
  struct Entry {
    Stacks::Handle stack;
    uint32_t ordinal = 0;
    uint64_t hash = 0;
    Counters counters;
  };

  void add(const Context& context, uint64_t weight) {
    add(context, hash_of(context.stack), weight);
  }
  void add(const Context& context, uint64_t hash, uint64_t weight);
  void add(const Call& call);
  void absorb(const Profile& other);

  /// Puts the contexts in order of hash and ordinal. Nothing may be added afterwards.
  void finish(const Warn& warn);

  bool empty() const { return entries_.empty() && calls_.empty(); }
  const std::vector<Entry>& entries() const { return entries_; }
  Stacks& stacks() { return stacks_; }
  const Stacks& stacks() const { return stacks_; }

  void expand(const Entry& entry, Context& context) const;
  void for_each_context(const std::function<void(const Context&, uint64_t hash)>& visit) const;

  std::vector<Call> sorted_calls() const;

 private:
  /// The GUID of the function that stores a call, and the function, offset, column and inline flag
  /// of each frame.
  using CallKey = std::pair<uint64_t, std::vector<std::tuple<uint64_t, uint32_t, uint32_t, bool>>>;

  Stacks stacks_;
  std::vector<Entry> entries_;
  HashIndex index_;
  std::map<CallKey, std::set<uint64_t>> calls_;
  bool has_saturated_ = false;
};

}  // namespace profpipe::memprof

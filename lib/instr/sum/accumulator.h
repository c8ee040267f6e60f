#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <vector>

#include "instr/profile.h"
#include "kind/shard.h"
#include "support/hash_index.h"

namespace profpipe::instr {

/// Sums records by name, hash and layout, in memory that follows the result. Several threads may
/// add at once.
///
/// Every value of a site is kept until a file is written. llvm-profdata keeps 255 after each input,
/// which makes its result depend on their order.
class Accumulator {
 public:
  explicit Accumulator(const TraceLimits& trace_limits) : trace_limits_(trace_limits) {}

  /// The record's flags must also be noted in some metadata that is added.
  void add(const Record& record, uint64_t weight);

  /// Binary ids, vtable names and traces all go to the shard with the index 0.
  void add(const Metadata& metadata, uint64_t weight, const kind::Shard& shard = {});

  void absorb(Accumulator& other);

  /// Whether nothing of this kind has been seen, not even an empty profile.
  bool is_unused() const;

  /// Roughly how much memory the records take.
  size_t bytes() const { return bytes_; }

  /// Gives up the result, and warns of counters that have saturated.
  Profile finish(const names::Pool& pool, const Warn& warn);

 private:
  struct Entry {
    Record record;
    size_t combined_values = 0;  // How many values it had when they were last combined.
  };

  /// The records are divided among these by hash, so that threads seldom wait for each other.
  struct alignas(64) Stripe {
    std::mutex mutex;
    std::vector<Entry> entries;
    HashIndex index;
  };

  TraceLimits trace_limits_;
  std::array<Stripe, 32> stripes_;
  std::atomic<size_t> bytes_ = 0;
  std::mutex metadata_mutex_;
  Metadata metadata_;
};

/// Adds the counters of `record`, times `weight`, to as many in `sum`. Its bitmap, and its values
/// of each kind, are added too if `sum` has as many bytes, or as many sites of that kind.
void add_record(Record& sum, const Record& record, uint64_t weight);

}  // namespace profpipe::instr

// Puts the records of perf.data back in the order in which they happened.
//
// perf copies the buffers of the CPUs in turn, so a sample may come long before the mapping that it
// falls in. Each pass over the buffers is a round, and when one ends, everything up to the latest
// time of the round before has arrived. Some recordings mark no rounds, so the samples that wait
// are also limited by their size.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "sample/perf/attribution/tally.h"

namespace profpipe::sample::perf {

class Timeline {
 public:
  static constexpr size_t kDefaultCapacity = size_t{48} << 20;

  /// `capacity` is the number of bytes of samples that may wait.
  explicit Timeline(Tally& tally, size_t capacity = kDefaultCapacity)
      : tally_(tally), capacity_(capacity) {}

  /// A record without a time is taken to follow all those before it.
  void add(std::optional<uint64_t> time, const Sample& sample);
  void add(std::optional<uint64_t> time, Change change);

  void end_round();

  /// Passes on all that is still waiting.
  void finish() { release(UINT64_MAX); }

  /// The number of changes that came after later samples had been passed on for lack of room.
  uint64_t late_changes() const { return late_changes_; }

 private:
  struct Waiting {
    uint64_t time;
    uint64_t ip;
    uint64_t period;
    uint32_t event;
    uint32_t pid;
    uint32_t first_branch;
    uint32_t branch_count;
  };

  /// Consecutive samples of the file. They are sorted by time when the batch is closed.
  struct Batch {
    std::vector<Waiting> samples;
    std::vector<Branch> branches;
    size_t released = 0;

    size_t bytes() const {
      return samples.size() * sizeof(Waiting) + branches.size() * sizeof(Branch);
    }
  };

  uint64_t note_time(std::optional<uint64_t> time);
  void close_batch();
  void release(uint64_t until);
  void release_samples(uint64_t until);

  Tally& tally_;
  size_t capacity_;
  std::multimap<uint64_t, Change> changes_;
  Batch open_;
  std::deque<Batch> closed_;
  std::vector<Batch> spare_;  // Emptied batches, whose memory is reused.
  size_t closed_bytes_ = 0;
  uint64_t latest_ = 0;
  uint64_t latest_of_last_round_ = 0;
  uint64_t forced_until_ = 0;
  uint64_t late_changes_ = 0;
};

}  // namespace profpipe::sample::perf

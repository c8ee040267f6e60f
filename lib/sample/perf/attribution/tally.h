// Follows the processes of a recording, and counts each sample for the file that was mapped at its
// address. Samples and changes must arrive in the order in which they happened.
#pragma once

#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "sample/perf/attribution/address_space.h"
#include "sample/perf/attribution/observations.h"

namespace profpipe::sample::perf {

class Tally {
 public:
  explicit Tally(Recording& recording) : recording_(recording) {}

  void apply(const Change& change);
  void add(const Sample& sample);

  /// Unmaps all that was mapped for kEveryProcess.
  void forget_shared_mappings();

  /// Counts a sample whose `ip` is already relative to `file`.
  void add_within(const MappedFile& file, const Sample& sample);

  /// Returns the file that the sample's `ip` is in, or null.
  const MappedFile* file_of(const Sample& sample);

 private:
  static constexpr uint32_t kNoFile = UINT32_MAX;

  struct Process {
    AddressSpace space;
    std::set<uint32_t> threads;  // All but the first.
    bool has_lost_first_thread = false;
  };

  struct Place {
    uint32_t file = kNoFile;
    uint64_t offset = kOutside;
  };

  /// The last branch out of a file, or within it, that the walk through a sample has met.
  struct Departure {
    uint64_t sample = 0;
    uint64_t offset = kOutside;
  };

  void on(const Mmap& mmap);
  void on(const Fork& fork);
  void on(const Exec& exec);
  void on(const Exit& exit);

  uint32_t index_of(const MappedFile& file);
  void enter(uint32_t pid);
  Place locate(uint64_t address);
  bool find_mapping(uint64_t address);
  void count_hit(const Sample& sample, Place place);
  void count_traces(const Sample& sample);

  Recording& recording_;
  std::map<MappedFile, uint32_t> file_indexes_;
  std::unordered_map<uint32_t, Process> processes_;
  AddressSpace shared_;

  // Most addresses are in the same process and mapping as the one before.
  uint32_t current_pid_ = kEveryProcess;
  const AddressSpace* current_space_ = nullptr;
  Mapping current_mapping_;

  std::vector<Departure> departures_;  // By file.
  uint64_t sample_number_ = 0;
};

}  // namespace profpipe::sample::perf

#pragma once

#include <mutex>
#include <vector>

#include "instr/raw/layout.h"
#include "support/hash_index.h"

namespace profpipe::instr::raw {

/// The sum of the runs of one program, kept as the program lays it out, so that a run is added as
/// one vector. It is split into the records of functions only at the end.
///
/// All threads add to the one sum. Adding is a small part of the work on a file, and a sum for each
/// thread would take as much memory again for every core.
class ProgramSum {
 public:
  ProgramSum(const File& file, const Sections& first_run, names::Interner& names,
             const Options& options)
      : layout_(file, first_run, names, options) {}

  const Layout& layout() const { return layout_; }

  /// Roughly how much memory this takes.
  size_t bytes() const { return layout_.bytes() + layout_.counter_count() * sizeof(uint64_t); }

  void add(const Run& run, uint64_t weight, kind::Origin origin);

  /// Visits a record for each function and returns the metadata, unless no run has been added.
  /// Afterwards the sum is empty again.
  Metadata drain(const std::function<void(Record&, uint64_t guid)>& visit);

 private:
  void add_values(const std::vector<ValueCount>& values, uint64_t weight);

  const Layout layout_;

  std::mutex mutex_;
  kind::Origin origin_ = kind::kNowhere;
  std::vector<uint64_t> counters_;
  uint64_t counter_bound_ = 0;  // No sum is larger.
  std::vector<uint8_t> bitmaps_;
  std::vector<ValueCount> values_;
  HashIndex value_index_;
};

}  // namespace profpipe::instr::raw

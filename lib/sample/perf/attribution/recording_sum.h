// Sums recordings by event and by address in the binaries that the user gave.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sample/perf/attribution/inventory.h"
#include "sample/perf/binary.h"
#include "support/error.h"

namespace profpipe::sample::perf {

class RecordingSum {
 public:
  RecordingSum(std::span<const std::unique_ptr<Binary>> binaries, const Warn& warn)
      : binaries_(binaries), warn_(warn), is_verified_(binaries.size(), true) {}

  /// Throws if the recording is of another build of a binary.
  void add(const Recording& recording);

  /// Returns the event called `wanted`, or else the one that makes the best profile, and says which
  /// others are left out. Its files are the indexes of the binaries. Throws if it has no samples in
  /// any of them.
  const EventCounts& choose_event(const std::string& wanted) const;

  /// Throws if there are samples, but none of an event called `wanted`.
  void check_event(const std::string& wanted) const;

  /// Whether all samples of a binary were matched to it by build id.
  bool is_verified(size_t binary) const { return is_verified_[binary]; }

  const Inventory& inventory() const { return inventory_; }

 private:
  std::map<uint32_t, uint32_t> match_files(const Recording& recording);
  std::string binary_names() const;

  std::span<const std::unique_ptr<Binary>> binaries_;
  Warn warn_;
  std::vector<bool> is_verified_;
  std::map<std::pair<std::string, bool>, EventCounts> events_;  // By name and `has_branches`.
  std::vector<std::string> unused_recordings_;
  Inventory inventory_;
};

/// Returns the number of an event's samples that fell in one of its files.
uint64_t samples_inside(const EventCounts& event);

/// Returns " of cycles" or the like for a message, or nothing if the event's name is not known.
std::string of_event(const EventCounts& event);

}  // namespace profpipe::sample::perf

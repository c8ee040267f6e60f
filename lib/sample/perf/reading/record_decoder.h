// Decodes the records and sections of perf.data, and counts what they say in a Recording.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "sample/perf/attribution/timeline.h"
#include "sample/perf/reading/event.h"

namespace profpipe::sample::perf {

class RecordDecoder {
 public:
  explicit RecordDecoder(std::string name) : recording_{std::move(name)} {}

  void add_event(Fields attr, Fields ids);
  void decode(const Record& record);

  /// Reads one of the sections that are listed in the namespace `feature`, and ignores any other.
  void decode_feature(uint64_t number, Fields section);

  /// The time of the last record that had one.
  uint64_t time() const { return time_; }

  Recording finish(const Warn& warn);

 private:
  void decode_attr(Fields body);
  void decode_sample(const Record& record);
  void decode_counters(const Event& event, Fields& body);
  void decode_branches(const Event& event, Fields& body);
  void decode_mmap(const Record& record);
  void decode_task(const Record& record);
  void decode_build_id(uint16_t flags, Fields body);
  void add_change(const Record& record, Change change);

  Recording recording_;
  Tally tally_{recording_};
  Timeline timeline_{tally_};
  EventTable table_;
  std::map<std::string, std::string> build_ids_;  // By path.
  uint64_t time_ = 0;
  uint64_t lost_records_ = 0;
  uint64_t lost_samples_ = 0;
  bool has_hardware_trace_ = false;

  std::unordered_map<uint64_t, uint64_t> counter_values_;  // The last one read, by id.

  // These hold parts of the sample that is being decoded.
  std::vector<Branch> branches_;
  std::vector<std::pair<uint32_t, uint64_t>> increments_;  // An event, and how far it has counted.
};

}  // namespace profpipe::sample::perf

// The events of a recording: how their records are laid out, and what they are called.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "sample/perf/reading/layout.h"

namespace profpipe::sample::perf {

/// What we need of a perf_event_attr.
struct Event {
  uint32_t type = 0;
  uint64_t config = 0;
  uint64_t sample_type = 0;
  uint64_t read_format = 0;
  uint64_t branch_sample_type = 0;
  bool has_sample_id_all = false;  // Whether other records end with some of a sample's fields.
  std::string recorded_name = {};

  bool has(uint64_t fields) const { return (sample_type & fields) != 0; }

  /// Returns the size of those of the one-word `fields` that a sample has.
  size_t size_of(uint64_t fields) const;

  /// Whether samples list every taken branch. Only then is the code between two of them a range.
  bool records_every_branch() const;
};

class EventTable {
 public:
  /// Adds an event from its perf_event_attr, with the ids by which its records refer to it.
  void add(Fields attr, Fields ids);

  /// Reads the section that holds the names that perf gave the events.
  void read_names(Fields section);

  const std::vector<Event>& events() const { return events_; }

  std::optional<uint32_t> find(uint64_t id) const;

  /// Returns the index of the event that a sample belongs to.
  uint32_t event_of_sample(Fields sample) const;

  /// Returns the time at the end of a record other than a sample, if the recording has one there.
  std::optional<uint64_t> time_of(Fields record) const;

  /// Returns a different name for each event. An event has the same name in all recordings,
  /// whatever its modifiers, unless it takes them to tell it from another.
  std::vector<std::string> names() const;

 private:
  std::vector<Event> events_;
  std::unordered_map<uint64_t, uint32_t> by_id_;
};

/// Turns a name such as "cycles:u" or "cpu-cycles/period=1000/" into "cycles".
std::string_view plain_event_name(std::string_view name);

/// Whether the user means the event `name` by `wanted`. An empty `wanted` means any event.
bool is_event_called(std::string_view name, std::string_view wanted);

}  // namespace profpipe::sample::perf

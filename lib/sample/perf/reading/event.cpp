#include "sample/perf/reading/event.h"

#include <array>
#include <bit>
#include <map>

namespace profpipe::sample::perf {
namespace {

constexpr size_t kWord = sizeof(uint64_t);

/// Returns the name of an event that the kernel defines, or else an empty string.
std::string_view generic_name(const Event& event) {
  constexpr uint32_t kHardware = 0;
  constexpr uint32_t kSoftware = 1;
  constexpr std::array kHardwareNames = std::to_array<std::string_view>(
      {"cycles", "instructions", "cache-references", "cache-misses", "branches", "branch-misses",
       "bus-cycles", "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles"});
  constexpr std::array kSoftwareNames = std::to_array<std::string_view>(
      {"cpu-clock", "task-clock", "page-faults", "context-switches", "cpu-migrations",
       "minor-faults", "major-faults", "alignment-faults", "emulation-faults", "dummy"});
  if (event.type == kHardware && event.config < kHardwareNames.size())
    return kHardwareNames[event.config];
  if (event.type == kSoftware && event.config < kSoftwareNames.size())
    return kSoftwareNames[event.config];
  return {};
}

std::string plain_name(const Event& event) {
  std::string_view name = generic_name(event);
  if (name.empty()) name = plain_event_name(event.recorded_name);
  return name.empty() ? concat("r", std::hex, event.config) : std::string(name);
}

}  // namespace

size_t Event::size_of(uint64_t fields) const { return kWord * std::popcount(sample_type & fields); }

bool Event::records_every_branch() const {
  return has(field::kBranchStack) && (branch_sample_type & branch_filter::kAny) != 0 &&
         (branch_sample_type & branch_filter::kCallStack) == 0;
}

void EventTable::add(Fields attr, Fields ids) {
  constexpr uint64_t kSampleIdAll = 1 << 18;
  Event event;
  event.type = attr.u32();
  attr.skip(4);  // The size.
  event.config = attr.u64();
  attr.skip(kWord);  // The period or frequency.
  event.sample_type = attr.u64();
  event.read_format = attr.u64();
  event.has_sample_id_all = (attr.u64() & kSampleIdAll) != 0;
  if (event.has(field::kBranchStack)) {
    attr.skip(3 * kWord);  // The wake-up threshold and the breakpoint.
    event.branch_sample_type = attr.u64();
  }
  while (ids.remaining() > 0) by_id_[ids.u64()] = events_.size();
  events_.push_back(event);
}

void EventTable::read_names(Fields section) {
  const uint32_t count = section.u32();
  const uint32_t attr_size = section.u32();
  for (uint32_t i = 0; i < count; ++i) {
    section.skip(attr_size);
    const uint32_t id_count = section.u32();
    const std::string_view name = section.text(section.u32());
    Fields ids = section.list(id_count, kWord);
    const uint32_t event = id_count == 0 ? i : find(ids.u64()).value_or(i);
    if (event < events_.size()) events_[event].recorded_name = name;
  }
}

std::optional<uint32_t> EventTable::find(uint64_t id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? std::nullopt : std::optional(found->second);
}

// perf makes sure that the id has the same position in the records of all events.
uint32_t EventTable::event_of_sample(Fields sample) const {
  if (events_.size() == 1) return 0;
  if (events_.empty()) sample.fail("expected the description of an event, found a sample");
  const Event& first = events_.front();
  if (!first.has(field::kIdentifier | field::kId))
    sample.fail("expected a sample that says which of the ", events_.size(), " events it is of");
  if (!first.has(field::kIdentifier))
    sample.skip(first.size_of(field::kIp | field::kTid | field::kTime | field::kAddr));
  const uint64_t id = Fields(sample).u64();
  const std::optional<uint32_t> event = find(id);
  if (!event) sample.fail("expected the id of an event, found ", id);
  return *event;
}

std::optional<uint64_t> EventTable::time_of(Fields record) const {
  if (events_.empty() || !events_.front().has_sample_id_all) return std::nullopt;
  const auto word_from_end = [&](size_t distance) {
    Fields rest = record;
    if (rest.remaining() < distance) rest.fail("expected a record that ends with its time and ids");
    rest.skip(rest.remaining() - distance);
    return rest.u64();
  };
  // The records that perf makes up have no valid id, and follow the layout of the first event.
  const Event& event =
      events_[events_.front().has(field::kIdentifier) ? find(word_from_end(kWord)).value_or(0) : 0];
  if (!event.has(field::kTime)) return std::nullopt;
  return word_from_end(event.size_of(field::kTime | field::kId | field::kStreamId | field::kCpu |
                                     field::kIdentifier));
}

std::vector<std::string> EventTable::names() const {
  std::map<std::string, unsigned> plain_uses;
  for (const Event& event : events_) ++plain_uses[plain_name(event)];
  std::map<std::string, unsigned> uses;
  std::vector<std::string> names;
  for (const Event& event : events_) {
    std::string name = plain_name(event);
    if (plain_uses[name] > 1 && !event.recorded_name.empty()) name = event.recorded_name;
    const unsigned use = ++uses[name];
    names.push_back(use == 1 ? name : concat(name, "#", use));
  }
  return names;
}

std::string_view plain_event_name(std::string_view name) {
  const size_t colon = name.rfind(':');
  if (colon != std::string_view::npos &&
      name.find_first_not_of("ukhpPGHSDIWeb", colon + 1) == std::string_view::npos) {
    name = name.substr(0, colon);
  }
  // Between slashes stand either the settings of the event before them, or an event of a PMU.
  const size_t slash = name.find('/');
  if (slash != std::string_view::npos) {
    const std::string_view terms = name.substr(slash + 1);
    const bool has_settings = terms.starts_with("period=") || terms.starts_with("freq=");
    name = name.substr(0, has_settings ? slash : name.rfind('/') + 1);
  }
  if (name == "cpu-cycles") return "cycles";
  return name == "branch-instructions" ? "branches" : name;
}

bool is_event_called(std::string_view name, std::string_view wanted) {
  return wanted.empty() || name == wanted || name == plain_event_name(wanted) ||
         plain_event_name(name) == wanted;
}

}  // namespace profpipe::sample::perf

#include "sample/perf/attribution/recording_sum.h"

#include <array>
#include <cmath>
#include <set>

#include "sample/perf/attribution/matching.h"
#include "sample/perf/reading/event.h"

namespace profpipe::sample::perf {
namespace {

/// perf varies the period to keep a frequency, so a sample is weighted by its period. Returns the
/// factor that gives the recording's average sample the unit weight.
long double weight_per_period(const EventCounts& event) {
  long double samples = 0;
  long double periods = 0;
  for (const auto& [file, counts] : event.by_file) {
    for (const auto& [address, hits] : counts.hits) {
      samples += hits.samples;
      periods += hits.weight;
    }
  }
  return periods == 0 ? 0 : Hits::kUnitWeight * samples / periods;
}

void add_translated(const AddressCounts& counts, const MappedFile& file, const Binary& binary,
                    long double weight_per_period, AddressCounts& sum) {
  const auto translate = [&](uint64_t counted) {
    return counted == kOutside ? kOutside : binary.address_of(file, counted);
  };
  sum.samples += counts.samples;
  for (const auto& [counted, hits] : counts.hits) {
    Hits& total = sum.hits[translate(counted)];
    total.samples += hits.samples;
    total.weight += std::llround(hits.weight * weight_per_period);
  }
  for (const auto& [trace, count] : counts.traces)
    sum.traces[{translate(trace.from), translate(trace.to), translate(trace.until)}] += count;
}

bool is_empty(const EventCounts& event) {
  return std::ranges::all_of(event.by_file, [](const auto& file) { return file.second.empty(); });
}

/// Events are ranked by what they say about executions, and then by their samples.
auto merit(const EventCounts& event) {
  constexpr std::array<std::string_view, 5> kMeasuresOfWork = {"cycles", "ref-cycles", "cpu-clock",
                                                               "task-clock", "instructions"};
  const bool measures_work = std::ranges::any_of(kMeasuresOfWork, [&](std::string_view name) {
    return event.name.starts_with(name) || event.name.find(concat("/", name)) != std::string::npos;
  });
  return std::tuple(!is_empty(event), event.has_branches, measures_work, samples_inside(event));
}

std::string describe(const EventCounts& event) {
  return concat(printable(event.name), " (", counted(event.samples, "sample"),
                event.has_branches ? " with branch records)" : ")");
}

void append_item(std::string& list, const std::string& item) {
  list += (list.empty() ? "" : ", ") + item;
}

}  // namespace

uint64_t samples_inside(const EventCounts& event) {
  uint64_t samples = 0;
  for (const auto& [file, counts] : event.by_file) samples += counts.samples;
  return samples;
}

std::string of_event(const EventCounts& event) {
  return event.name == kUnnamedEvent ? "" : " of " + printable(event.name);
}

/// Returns the index of the binary for each sampled file that is one.
std::map<uint32_t, uint32_t> RecordingSum::match_files(const Recording& recording) {
  std::set<uint32_t> sampled;
  for (const EventCounts& event : recording.events) {
    for (const auto& [file, counts] : event.by_file) sampled.insert(file);
  }

  std::map<uint32_t, uint32_t> binary_of;
  std::map<uint32_t, uint32_t> other_build_of;
  std::set<uint32_t> found;
  for (const uint32_t file : sampled) {
    std::vector<Match> matches;
    for (const auto& binary : binaries_)
      matches.push_back(match(recording.files[file], binary->identity()));
    const auto best = std::ranges::max_element(matches);
    if (best == matches.end() || *best == Match::kNone) continue;
    const uint32_t binary = best - matches.begin();
    if (*best == Match::kOtherBuild) {
      other_build_of.emplace(file, binary);
      continue;
    }
    if (std::ranges::count(matches, *best) > 1) {
      throw Error(recording.name, ": no build id tells which of ", binary_names(), " is ",
                  excerpt(recording.files[file].path), "; give only one of them");
    }
    binary_of.emplace(file, binary);
    found.insert(binary);
    if (*best == Match::kByName) is_verified_[binary] = false;
  }

  for (const auto& [file, binary] : other_build_of) {
    const Binary::Identity& given = binaries_[binary]->identity();
    const std::string problem =
        concat(recording.name, ": ", printable(recording.files[file].path),
               " was another build than ", given.name, ", whose build id is ", given.build_id);
    if (!found.contains(binary)) {
      Inventory held;
      held.add(recording);
      throw Error(problem, "; ", held.describe());
    }
    warn_(problem + "; its samples are left out");
  }
  return binary_of;
}

void RecordingSum::add(const Recording& recording) {
  inventory_.add(recording);
  const std::map<uint32_t, uint32_t> binary_of = match_files(recording);
  if (binary_of.empty()) unused_recordings_.push_back(recording.name);
  for (const EventCounts& event : recording.events) {
    if (event.samples == 0) continue;
    EventCounts& sum = events_[{event.name, event.has_branches}];
    sum.name = event.name;
    sum.has_branches = event.has_branches;
    sum.has_call_chains |= event.has_call_chains;
    sum.samples += event.samples;
    const long double weight = weight_per_period(event);
    for (const auto& [file, counts] : event.by_file) {
      const auto binary = binary_of.find(file);
      if (binary == binary_of.end()) continue;
      add_translated(counts, recording.files[file], *binaries_[binary->second], weight,
                     sum.by_file[binary->second]);
    }
  }
}

std::string RecordingSum::binary_names() const {
  std::string names;
  for (const auto& binary : binaries_) append_item(names, binary->identity().name);
  return names;
}

void RecordingSum::check_event(const std::string& wanted) const {
  std::string all;
  for (const auto& [key, event] : events_) {
    if (is_event_called(event.name, wanted)) return;
    append_item(all, describe(event));
  }
  if (!all.empty())
    throw Error("no samples of the event ", excerpt(wanted), "; the events are ", all);
}

const EventCounts& RecordingSum::choose_event(const std::string& wanted) const {
  check_event(wanted);
  const EventCounts* chosen = nullptr;
  for (const auto& [key, event] : events_) {
    if (!is_event_called(event.name, wanted)) continue;
    if (chosen == nullptr || merit(event) > merit(*chosen)) chosen = &event;
  }
  std::string others;
  for (const auto& [key, event] : events_) {
    if (&event != chosen) append_item(others, describe(event));
  }
  if (chosen == nullptr || is_empty(*chosen)) {
    throw Error(binary_names(), ": no samples ",
                wanted.empty() ? "" : concat("of ", printable(wanted), " "), "fell in ",
                binaries_.size() == 1 ? "it; " : "them; ", inventory_.describe());
  }

  if (!others.empty()) {
    warn_(concat("using ", describe(*chosen), " and not ", others,
                 wanted.empty() ? "; --event chooses another" : ""));
  }
  FewWarnings unused(warn_);
  for (const std::string& name : unused_recordings_)
    unused(concat(name, ": none of its samples fell in ", binary_names()));
  unused.finish("recordings add nothing");
  return *chosen;
}

}  // namespace profpipe::sample::perf

#include "sample/perf/attribution/timeline.h"

#include <random>

#include "../perf_data.h"

namespace profpipe::sample::perf {
namespace {

using namespace testing;

struct Timed {
  uint64_t time;
  std::variant<Sample, Change> what;
};

/// Samples of three processes, among mappings that keep replacing each other.
std::vector<Timed> random_history(std::mt19937& random) {
  std::vector<Timed> history;
  for (uint64_t time = 1; time <= 2000; ++time) {
    const uint32_t pid = random() % 3;
    if (random() % 10 == 0) {
      const MappedFile file{.path = concat("/", random() % 4)};
      history.push_back({time, Mmap{pid, random() % 32, random() % 32, 0, file}});
    } else {
      history.push_back({time, Sample{.pid = pid, .ip = random() % 64}});
    }
  }
  return history;
}

/// Follows the history one byte of memory at a time.
std::vector<std::string> expected_counts(const std::vector<Timed>& history) {
  std::map<std::pair<uint32_t, uint64_t>, std::string> memory;
  std::map<std::string, uint64_t> samples;
  for (const Timed& timed : history) {
    if (const auto* sample = std::get_if<Sample>(&timed.what)) {
      const auto place = memory.find({sample->pid, sample->ip});
      if (place != memory.end()) ++samples[place->second];
      continue;
    }
    const auto& mmap = std::get<Mmap>(std::get<Change>(timed.what));
    for (uint64_t i = 0; i < mmap.size; ++i)
      memory[{mmap.pid, mmap.start + i}] = concat(mmap.file.path, " ", std::hex, i);
  }
  std::vector<std::string> lines;
  for (const auto& [place, count] : samples) lines.push_back(concat(place, " ", count));
  std::ranges::sort(lines);
  return lines;
}

struct Replay {
  Replay(const std::vector<Timed>& history, size_t capacity, size_t round) {
    Recording recording{.name = "in", .events = {{}}};
    Tally tally(recording);
    Timeline timeline(tally, capacity);
    for (size_t i = 0; i < history.size(); ++i) {
      std::visit([&](const auto& what) { timeline.add(history[i].time, what); }, history[i].what);
      if ((i + 1) % round == 0) timeline.end_round();
    }
    timeline.finish();
    counts = counts_of(recording);
    late_changes = timeline.late_changes();
  }

  std::vector<std::string> counts;
  uint64_t late_changes;
};

TEST(Timeline, TheOrderWithinARoundChangesNothing) {
  std::mt19937 random(1);
  for (const size_t round : {10, 100, 2000}) {
    std::vector<Timed> history = random_history(random);
    const std::vector<std::string> expected = expected_counts(history);
    for (auto at = history.begin(); at != history.end(); at += round)
      std::shuffle(at, at + round, random);
    EXPECT_EQ(Replay(history, Timeline::kDefaultCapacity, round).counts, expected);
  }
}

TEST(Timeline, WithoutRoundsOnlyDisorderBeyondItsCapacityIsReported) {
  constexpr size_t kCapacity = 8000;
  std::mt19937 random(2);
  std::vector<Timed> history = random_history(random);
  const std::vector<std::string> expected = expected_counts(history);
  for (auto at = history.begin(); at != history.end(); at += 20) std::shuffle(at, at + 20, random);
  const Replay nearly_sorted(history, kCapacity, SIZE_MAX);
  EXPECT_EQ(nearly_sorted.counts, expected);
  EXPECT_EQ(nearly_sorted.late_changes, 0);

  std::ranges::shuffle(history, random);
  EXPECT_GT(Replay(history, kCapacity, SIZE_MAX).late_changes, 0);
}

}  // namespace
}  // namespace profpipe::sample::perf

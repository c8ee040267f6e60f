#include "sample/perf/attribution/timeline.h"

#include <algorithm>

namespace profpipe::sample::perf {
namespace {

constexpr size_t kBatchesAtCapacity = 64;
constexpr size_t kMaxWaitingChanges = 100'000;

}  // namespace

uint64_t Timeline::note_time(std::optional<uint64_t> time) {
  if (!time) return ++latest_;
  latest_ = std::max(latest_, *time);
  return *time;
}

void Timeline::add(std::optional<uint64_t> time, const Sample& sample) {
  open_.samples.push_back({note_time(time), sample.ip, sample.period, sample.event, sample.pid,
                           static_cast<uint32_t>(open_.branches.size()),
                           static_cast<uint32_t>(sample.branches.size())});
  open_.branches.insert(open_.branches.end(), sample.branches.begin(), sample.branches.end());
  if (open_.bytes() < capacity_ / kBatchesAtCapacity) return;
  close_batch();
  while (closed_bytes_ > capacity_) {
    forced_until_ = std::max(forced_until_, closed_.front().samples.back().time);
    release(forced_until_);
  }
}

void Timeline::add(std::optional<uint64_t> time, Change change) {
  const uint64_t when = note_time(time);
  if (when < forced_until_ && !std::holds_alternative<Exit>(change)) ++late_changes_;
  changes_.emplace(when, std::move(change));
  if (changes_.size() < kMaxWaitingChanges) return;
  forced_until_ = std::next(changes_.begin(), kMaxWaitingChanges / 2)->first;
  release(forced_until_);
}

void Timeline::end_round() { release(std::exchange(latest_of_last_round_, latest_)); }

void Timeline::close_batch() {
  if (open_.samples.empty()) return;
  if (!std::ranges::is_sorted(open_.samples, {}, &Waiting::time))
    std::ranges::stable_sort(open_.samples, {}, &Waiting::time);
  closed_bytes_ += open_.bytes();
  closed_.push_back(std::exchange(open_, {}));
  if (spare_.empty()) return;
  open_ = std::move(spare_.back());
  spare_.pop_back();
}

// Samples are counted independently of each other, so only their order among the changes matters.
void Timeline::release(uint64_t until) {
  close_batch();
  while (!changes_.empty() && changes_.begin()->first <= until) {
    const auto change = changes_.extract(changes_.begin());
    if (change.key() > 0) release_samples(change.key() - 1);
    tally_.apply(change.mapped());
  }
  release_samples(until);
}

void Timeline::release_samples(uint64_t until) {
  for (auto batch = closed_.begin(); batch != closed_.end();) {
    for (; batch->released < batch->samples.size(); ++batch->released) {
      const Waiting& sample = batch->samples[batch->released];
      if (sample.time > until) break;
      tally_.add({sample.event, sample.pid, sample.ip, sample.period,
                  std::span(batch->branches).subspan(sample.first_branch, sample.branch_count)});
    }
    if (batch->released < batch->samples.size()) {
      ++batch;
      continue;
    }
    closed_bytes_ -= batch->bytes();
    batch->samples.clear();
    batch->branches.clear();
    batch->released = 0;
    spare_.push_back(std::move(*batch));
    batch = closed_.erase(batch);
  }
}

}  // namespace profpipe::sample::perf

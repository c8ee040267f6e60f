#include "sample/perf/attribution/tally.h"

#include <llvm/Support/MathExtras.h>

namespace profpipe::sample::perf {

void Tally::apply(const Change& change) {
  std::visit([this](const auto& each) { on(each); }, change);
  current_space_ = nullptr;
}

void Tally::forget_shared_mappings() {
  shared_ = {};
  current_space_ = nullptr;
}

void Tally::on(const Mmap& mmap) {
  MappedFile file = mmap.file;
  Mapping mapping{.start = mmap.start,
                  .end = llvm::SaturatingAdd(mmap.start, mmap.size),
                  .bias = mmap.offset - mmap.start};
  if (file.path.starts_with(kKernelName)) {
    file.base = MappedFile::Base::kKernelSymbol;
    file.symbol = file.path.substr(kKernelName.size());
    file.path = kKernelName;
    mapping.bias = -mmap.offset;
    // Old versions of perf let the kernel start at 0.
    if (mapping.start == 0) mapping.start = mmap.offset;
  }
  mapping.file = index_of(file);
  AddressSpace& space = mmap.pid == kEveryProcess ? shared_ : processes_[mmap.pid].space;
  space.map(mapping);
}

void Tally::on(const Fork& fork) {
  if (fork.pid == fork.parent) {
    if (fork.tid != fork.pid) processes_[fork.pid].threads.insert(fork.tid);
    return;
  }
  const auto parent = processes_.find(fork.parent);
  processes_[fork.pid] = {parent == processes_.end() ? AddressSpace() : parent->second.space, {}};
}

void Tally::on(const Exec& exec) { processes_.erase(exec.pid); }

void Tally::on(const Exit& exit) {
  const auto found = processes_.find(exit.pid);
  if (found == processes_.end()) return;
  Process& process = found->second;
  process.threads.erase(exit.tid);
  process.has_lost_first_thread |= exit.tid == exit.pid;
  if (process.has_lost_first_thread && process.threads.empty()) processes_.erase(found);
}

uint32_t Tally::index_of(const MappedFile& file) {
  const auto [known, is_new] = file_indexes_.try_emplace(file, recording_.files.size());
  if (is_new) {
    recording_.files.push_back(file);
    departures_.emplace_back();
  }
  return known->second;
}

void Tally::enter(uint32_t pid) {
  if (current_space_ != nullptr && pid == current_pid_) return;
  const auto found = processes_.find(pid);
  current_pid_ = pid;
  current_space_ = found == processes_.end() ? &shared_ : &found->second.space;
  current_mapping_ = {};
}

bool Tally::find_mapping(uint64_t address) {
  if (const Mapping* own = current_space_->find(address)) {
    current_mapping_ = *own;
    return true;
  }
  const Mapping* shared = shared_.find(address);
  if (shared != nullptr) current_mapping_ = current_space_->visible_part(*shared, address);
  return shared != nullptr;
}

inline Tally::Place Tally::locate(uint64_t address) {
  if (!current_mapping_.contains(address) && !find_mapping(address)) return {};
  const uint64_t offset = address + current_mapping_.bias;
  return offset < kOutside ? Place{current_mapping_.file, offset} : Place{};
}

const MappedFile* Tally::file_of(const Sample& sample) {
  enter(sample.pid);
  const Place place = locate(sample.ip);
  return place.file == kNoFile ? nullptr : &recording_.files[place.file];
}

void Tally::add(const Sample& sample) {
  enter(sample.pid);
  count_hit(sample, sample.ip == kOutside ? Place{} : locate(sample.ip));
  count_traces(sample);
}

void Tally::add_within(const MappedFile& file, const Sample& sample) {
  count_hit(sample, sample.ip < kOutside ? Place{index_of(file), sample.ip} : Place{});
}

void Tally::count_hit(const Sample& sample, Place place) {
  EventCounts& event = recording_.events[sample.event];
  ++event.samples;
  if (place.file == kNoFile) return;
  AddressCounts& counts = event.by_file[place.file];
  ++counts.samples;
  if (event.has_branches) return;
  Hits& hits = counts.hits[place.offset];
  ++hits.samples;
  hits.weight = llvm::SaturatingAdd(hits.weight, std::max<uint64_t>(sample.period, 1));
}

// Each file sees only the branches that touch it, as in llvm-profgen. A range therefore survives an
// interrupt of which only the branches inside the kernel were recorded.
void Tally::count_traces(const Sample& sample) {
  EventCounts& event = recording_.events[sample.event];
  const uint64_t number = ++sample_number_;
  uint32_t counted_file = kNoFile;
  AddressCounts* counts = nullptr;
  for (const Branch& branch : sample.branches) {
    const Place to = locate(branch.to);
    const Place from = locate(branch.from);
    if (to.file != kNoFile) {
      if (to.file != counted_file) counts = &event.by_file[counted_file = to.file];
      Departure& next = departures_[to.file];
      ++counts->traces[{.from = from.file == to.file ? from.offset : kOutside,
                        .to = to.offset,
                        .until = next.sample == number ? next.offset : kOutside}];
      next.offset = kOutside;
    }
    if (from.file != kNoFile) departures_[from.file] = {number, from.offset};
  }
}

}  // namespace profpipe::sample::perf

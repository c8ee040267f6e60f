#include "sample/perf/attribution/inventory.h"

#include <algorithm>
#include <span>

#include "support/error.h"

namespace profpipe::sample::perf {

void Inventory::add(const Recording& recording) {
  ++recordings_;
  // Events are not added together, so a file is listed with the event that has most samples in it.
  std::map<uint32_t, uint64_t> most;
  for (const EventCounts& event : recording.events) {
    has_call_chains_ |= event.has_call_chains;
    for (const auto& [file, counts] : event.by_file)
      most[file] = std::max(most[file], counts.samples);
  }
  for (const auto& [file, samples] : most) {
    if (samples > 0) samples_[recording.files[file]] += samples;
  }
}

std::string Inventory::describe() const {
  constexpr size_t kListed = 20;
  std::string text = recordings_ == 1 ? "the recording has " : "the recordings have ";
  if (samples_.empty()) {
    // perf script may print a call chain as offsets, which mean nothing without their files.
    return concat(text, "no samples in any file",
                  has_call_chains_ ? "; if you ran perf script, add --hide-call-graph" : "");
  }

  std::vector<std::pair<MappedFile, uint64_t>> files(samples_.begin(), samples_.end());
  std::ranges::stable_sort(files, std::greater(), [](const auto& file) { return file.second; });
  std::string_view separator = "samples in ";
  for (const auto& [file, samples] : std::span(files).first(std::min(kListed, files.size()))) {
    text += concat(std::exchange(separator, ", "),
                   file.path.empty() ? "unnamed code" : printable(file.path), " (",
                   counted(samples, "sample"), file.build_id.empty() ? "" : ", build id ",
                   file.build_id, ")");
  }
  if (files.size() > kListed)
    text += concat(" and ", counted(files.size() - kListed, "other file"));
  if (files.front().first.base == MappedFile::Base::kNone)
    text += "; to locate position-independent code, run perf script with --show-mmap-events";
  return text;
}

}  // namespace profpipe::sample::perf

#include "memprof/stacks.h"

#include <algorithm>
#include <tuple>

namespace profpipe::memprof {

uint32_t Stacks::add_frame(const Frame& frame) {
  const uint64_t hash = mix(index(frame.function), uint64_t{frame.offset} << 32 | frame.column);
  std::optional<uint32_t> number = frame_index_.find(hash, [&](uint32_t i) {
    return frames_[i].function == frame.function && frames_[i].offset == frame.offset &&
           frames_[i].column == frame.column;
  });
  if (!number) {
    number = static_cast<uint32_t>(frames_.size());
    frame_index_.insert(hash, *number);
    frames_.push_back({frame.function, frame.offset, frame.column});
  }
  if (frame.file.empty()) return *number;
  Frame& kept = frames_[*number];
  if (kept.file.empty() || std::tie(frame.line, frame.file) < std::tie(kept.line, kept.file)) {
    kept.file = files_[files_.add(frame.file).number];
    kept.line = frame.line;
  }
  return *number;
}

Stacks::Handle Stacks::add(std::span<const Frame> stack) {
  const Handle handle{steps_.size(), static_cast<uint32_t>(stack.size())};
  for (const Frame& frame : stack) steps_.push_back({add_frame(frame), frame.is_inline});
  return handle;
}

void Stacks::fold_last(Handle last, Handle twin) {
  for (uint32_t i = 0; i < last.size; ++i)
    steps_[twin.start + i].is_inline |= steps_[last.start + i].is_inline;
  steps_.resize(last.start);
}

bool Stacks::have_same_frames(Handle a, Handle b) const {
  return std::ranges::equal(steps(a), steps(b), [](Step x, Step y) { return x.frame == y.frame; });
}

void Stacks::expand(Handle handle, Stack& stack) const {
  stack.clear();
  for (const Step step : steps(handle))
    stack.emplace_back(frames_[step.frame]).is_inline = step.is_inline;
}

}  // namespace profpipe::memprof

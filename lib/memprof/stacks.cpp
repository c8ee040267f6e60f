#include "memprof/stacks.h"

#include <algorithm>
#include <tuple>

namespace profpipe::memprof {

void Stacks::offer_source_location(uint32_t number, const Frame& frame) {
  if (frame.file.empty()) return;
  Frame& kept = frames_[number];
  if (kept.file.empty() || std::tie(frame.line, frame.file) < std::tie(kept.line, kept.file)) {
    kept.file = files_[files_.add(frame.file).number];
    kept.line = frame.line;
  }
}

Stacks::Handle Stacks::add(std::span<const Frame> stack) {
  const Handle handle{steps_.size(), static_cast<uint32_t>(stack.size())};
  for (const Frame& frame : stack) {
    // The column stays below kMaxColumn, so no key is one of the two that DenseMap reserves.
    const auto [entry, is_new] = numbers_.try_emplace(
        {frame.function, uint64_t{frame.column} << 32 | frame.offset}, frames_.size());
    if (is_new) frames_.push_back({frame.function, frame.offset, frame.column});
    steps_.push_back({entry->second, frame.is_inline});
    offer_source_location(entry->second, frame);
  }
  return handle;
}

void Stacks::merge_frame_info(Handle handle, std::span<const Frame> stack) {
  for (uint32_t i = 0; i < handle.size; ++i) {
    Step& step = steps_[handle.start + i];
    if (stack[i].is_inline) step.is_inline = true;
    offer_source_location(step.frame, stack[i]);
  }
}

bool Stacks::have_same_frames(Handle a, Handle b) const {
  return std::ranges::equal(steps(a), steps(b), [](Step x, Step y) { return x.frame == y.frame; });
}

void Stacks::expand(Handle handle, Stack& stack) const {
  stack.clear();
  stack.reserve(handle.size);
  for (const Step step : steps(handle))
    stack.emplace_back(frames_[step.frame]).is_inline = step.is_inline;
}

}  // namespace profpipe::memprof

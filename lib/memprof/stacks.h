// Compact storage for call stacks, at four bytes per frame. A million stacks typically share a few
// thousand distinct frames.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <cstdint>
#include <span>
#include <vector>

#include "memprof/context.h"
#include "names/string_table.h"

namespace profpipe::memprof {

class Stacks {
 public:
  struct Step {
    uint32_t frame : 31;  // An index into frames(). Frames that clang cannot distinguish share one.
    uint32_t is_inline : 1;
  };

  /// Identifies a stored stack.
  struct Handle {
    size_t start = 0;
    uint32_t size = 0;
  };

  Handle add(std::span<const Frame> stack);

  /// Merges the inline flags and source locations of `stack` into a stored stack with the same
  /// frames.
  void merge_frame_info(Handle handle, std::span<const Frame> stack);

  std::span<const Step> steps(Handle handle) const {
    return {steps_.data() + handle.start, handle.size};
  }
  bool have_same_frames(Handle a, Handle b) const;
  void expand(Handle handle, Stack& stack) const;

  /// The distinct frames, indexed by Step::frame. If a frame was given several source locations,
  /// the smallest is kept.
  std::span<Frame> frames() { return frames_; }
  std::span<const Frame> frames() const { return frames_; }

 private:
  void offer_source_location(uint32_t number, const Frame& frame);

  std::vector<Step> steps_;
  std::vector<Frame> frames_;
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, uint32_t> numbers_;
  names::StringTable files_;
};

}  // namespace profpipe::memprof

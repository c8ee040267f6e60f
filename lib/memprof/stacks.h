// Call stacks in four bytes a frame. A million stacks share a few thousand distinct frames.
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
    uint32_t frame : 31;  // Equal for frames that clang cannot tell apart.
    uint32_t is_inline : 1;
  };

  /// Where a stack is kept.
  struct Handle {
    size_t start = 0;
    uint32_t size = 0;
  };

  Handle add(std::span<const Frame> stack);

  /// Adds the inline marks and places of `stack` to one that has the same frames.
  void enrich(Handle handle, std::span<const Frame> stack);

  std::span<const Step> steps(Handle handle) const {
    return {steps_.data() + handle.start, handle.size};
  }
  bool have_same_frames(Handle a, Handle b) const;
  void expand(Handle handle, Stack& stack) const;

  /// The distinct frames, by Step::frame. Of the places given for one, the least stays.
  std::span<Frame> frames() { return frames_; }
  std::span<const Frame> frames() const { return frames_; }

 private:
  void locate(uint32_t number, const Frame& frame);

  std::vector<Step> steps_;
  std::vector<Frame> frames_;
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, uint32_t> numbers_;
  names::StringTable files_;
};

}  // namespace profpipe::memprof

// Evidence for a rename from where two functions stand in their source file.
//
// A profile names no file or line, but the offset of line 0 gives a function's first line away.
// The functions that kept their names are landmarks, which show how far each part of a file moved.
#pragma once

#include <optional>
#include <vector>

#include "match/state.h"

namespace profpipe::match {

class Positions {
 public:
  /// The functions that are paired at this time become the landmarks.
  explicit Positions(const MatchState& state);

  /// Returns 1 if `to` is exactly as far from the nearest landmark in its file as `from` was, and
  /// less if it is not. Returns -1 if the old line is unknown or the file has no landmark.
  float compare(Name from, const Build::Function& to) const;

 private:
  struct Landmark {
    uint32_t old_line;
    uint32_t new_line;

    auto operator<=>(const Landmark&) const = default;
  };

  std::optional<uint32_t> old_line(Name from) const;

  const MatchState& state_;
  std::vector<std::vector<Landmark>> landmarks_;  // Sorted, for each file of the new build.
};

}  // namespace profpipe::match

#pragma once

#include <optional>
#include <vector>

#include "match/programs.h"

namespace profpipe::match {

/// Where the locations of one old body have gone in its new function.
class Relocation {
 public:
  /// Moves nothing, for a function whose new outline is not known.
  Relocation() = default;
  Relocation(Programs& programs, const Sketch& sketch, const Build::Function& function);

  struct Move {
    std::optional<Location> to;  // Nothing if samples here would land on other code.
    bool fits = true;            // Whether the new function has that location.
  };

  /// The upper bits of a flow-sensitive discriminator are carried along.
  Move operator()(Location from) const;

  /// Whether the body seems to be as it was, apart from names.
  bool is_unchanged() const { return moves_.empty(); }

 private:
  sample::Flags flags_ = 0;
  std::vector<std::pair<Location, Move>> moves_;  // Sorted.
};

/// The relocation of each sketch, by its place, worked out on first use.
class Relocations {
 public:
  explicit Relocations(Programs& programs)
      : programs_(programs), known_(programs.old.sketches().size()) {}

  const Relocation& operator[](uint32_t sketch);

 private:
  Programs& programs_;
  std::vector<std::optional<Relocation>> known_;
};

}  // namespace profpipe::match

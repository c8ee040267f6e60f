// The result of alignment in the form that a rewriter needs: a new location for each old one.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "match/state.h"

namespace profpipe::match {

/// Maps the locations of one old body to those of its new function.
class LocationMap {
 public:
  struct Move {
    std::optional<Location> to;  // Empty if the counts would land on unrelated code.
    bool fits = true;            // Whether the new function has that location.
  };

  /// The identity, for a function whose new locations are unknown.
  LocationMap() = default;
  LocationMap(MatchState& state, const ProfiledBody& body, const Build::Function& function);

  Move operator()(Location from) const;

  /// Whether the body appears to be unchanged, apart from names.
  bool is_unchanged() const { return moves_.empty(); }

 private:
  std::vector<std::pair<Location, Move>> moves_;  // Sorted by the old location.
};

/// The map of each old body, computed on first use. The functions must have been paired.
class LocationMaps {
 public:
  explicit LocationMaps(MatchState& state) : state_(state), maps_(state.old.bodies().size()) {}

  /// `body` is an index into OldProgram::bodies().
  const LocationMap& operator[](uint32_t body);

 private:
  MatchState& state_;
  std::vector<std::optional<LocationMap>> maps_;
};

}  // namespace profpipe::match

// Translates the functions and lines of the new build into those of the old one, so that code can
// be compared across versions wherever the pre-inliner has put it.
#pragma once

#include <unordered_map>
#include <vector>

#include "match/align/location_map.h"
#include "match/instr/profiled.h"
#include "match/state.h"

namespace profpipe::match {

/// A line in terms of the old build.
struct SourceLine {
  Name function = Name::kNone;  // For a new function without an old version, its own name.
  uint64_t definition = 0;      // A hash that all instances of one template share.
  int32_t offset = 0;           // From the first line of the function.
  bool is_exact = false;        // Otherwise the offset is interpolated.
  bool is_unchanged = false;    // The new function has the same code as the old one.

  uint64_t hash() const { return mix(definition, offset); }
};

class Origins {
 public:
  Origins(const MatchState& state, const std::vector<ProfiledFunction>& old_functions,
          const std::vector<const Layout*>& new_layouts);

  SourceLine old_line(const Layout::Frame& frame, uint32_t line) const;
  SourceLine new_line(const Layout::Frame& frame, uint32_t line) const;

  /// The old version of a new function, or else its own name.
  Name old_name(Name name) const {
    return state_.pairs.is_taken(name) ? state_.pairs.source(name) : name;
  }

 private:
  struct Origin {
    Name function;
    uint64_t definition;
    std::vector<std::pair<int32_t, int32_t>> offsets = {};  // New and old, sorted.
    bool is_unchanged = false;
  };

  void align(Origin& origin, Name to, const LocationMaps& maps) const;
  uint64_t definition_of(const Layout::Frame& frame) const;

  const MatchState& state_;
  std::unordered_map<Name, Origin> by_name_;
  std::unordered_map<uint64_t, const Origin*> by_definition_;  // For new instances of a template.
};

}  // namespace profpipe::match

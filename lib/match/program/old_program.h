// The program that was profiled, described without reference to the kind of profile: its functions,
// their calls, and their locations with counts. Each kind describes itself through the Builder.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "match/program/anchor.h"
#include "match/program/build.h"
#include "names/pool.h"

namespace profpipe::match {

/// One version of an old function, assembled from all of its inlined and out-of-line copies.
struct ProfiledBody {
  Name name = Name::kNone;
  uint64_t checksum = 0;
  uint64_t weight = 0;  // The counts at its own locations, without those of inlinees.
  Anchors anchors = {};
};

class OldProgram {
 public:
  class Builder;

  struct Function {
    Name name = Name::kNone;
    uint64_t weight = 0;                // The sum over its bodies.
    uint64_t entries = 0;               // An estimate, summed over all copies.
    bool has_out_of_line_copy = false;  // False if it was inlined everywhere.
    std::vector<uint32_t> bodies = {};  // One index for each checksum, the heaviest first.
    std::vector<Name> callers = {};
    std::vector<Name> callees = {};
  };

  /// Every function that the profile names, even if only as a call target, sorted by name.
  const std::vector<Function>& functions() const { return functions_; }
  const Function& operator[](Name name) const { return functions_[indexes_[names::index(name)]]; }
  bool has(Name name) const { return indexes_[names::index(name)] != kAbsent; }

  const std::vector<ProfiledBody>& bodies() const { return bodies_; }

  /// The heaviest body of a function, or null if the profile has none.
  const ProfiledBody* body(Name name) const;

  /// The index in bodies() of the body with this name and checksum, which must exist.
  uint32_t body_index(Name name, uint64_t checksum) const {
    return by_identity_.at({name, checksum});
  }

 private:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  OldProgram() = default;

  std::vector<Function> functions_;
  std::vector<uint32_t> indexes_;  // Into functions_, indexed by Name.
  std::vector<ProfiledBody> bodies_;
  std::map<std::pair<Name, uint64_t>, uint32_t> by_identity_;
};

class OldProgram::Builder {
 public:
  /// A handle for one occurrence of a body in the profile.
  struct Copy {
    uint32_t body;
    bool supplies_counts;
  };

  /// `functions` lists, sorted by name, every function that the profile mentions. The pool must not
  /// gain names after this.
  Builder(std::span<const Name> functions, const names::Pool& pool);

  /// Adds a copy that was entered `entries` times and whose own counts sum to `weight`. Its
  /// locations must be added before the next copy of the same body.
  Copy add_copy(Name name, uint64_t checksum, uint64_t entries, uint64_t weight);

  void add_location(Copy copy, Location location, uint64_t count);
  void add_call(Copy copy, Location location, Name callee);

  /// Adds a call to every body of `caller`, for a profile that does not say which one made it.
  /// Call this after all copies have been added.
  void add_call(Name caller, Location location, Name callee);

  /// For a profile that has no locations of its own. The function gets a body only if the old
  /// symbols have one.
  void add_weight(Name name, uint64_t weight, const Build& old_build);

  void mark_out_of_line(Name name) { function(name).has_out_of_line_copy = true; }

  /// `old_build`, which may be empty, supplies the locations and calls that the profile missed.
  OldProgram finish(const Build& old_build, const names::Order& order) &&;

 private:
  Function& function(Name name) {
    return program_.functions_[program_.indexes_[names::index(name)]];
  }
  uint32_t find_or_add_body(Name name, uint64_t checksum);
  void finish_body(ProfiledBody& body, const Build& old_build, const names::Order& order);

  OldProgram program_;
  std::vector<uint64_t> hottest_;  // For each body, the weight of the copy that supplies counts.
};

}  // namespace profpipe::match

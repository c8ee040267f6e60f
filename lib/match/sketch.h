// The old program, as far as its profile shows it.
#pragma once

#include <map>
#include <vector>

#include "match/build.h"
#include "match/spot.h"
#include "sample/profile.h"

namespace profpipe::match {

/// By body: about how often it was entered.
std::vector<uint64_t> entries_of(const sample::Function& function);

/// One body of an old function, pieced together from all its copies in the profile.
struct Sketch {
  Name name = Name::kNone;
  uint64_t checksum = 0;
  uint64_t samples = 0;  // On its own lines.
  Spots spots = {};
};

class OldProgram {
 public:
  struct Function {
    Name name = Name::kNone;
    uint64_t samples = 0;
    uint64_t entries = 0;                 // An estimate, over all its copies.
    bool stood_alone = false;             // It was not inlined everywhere.
    std::vector<uint32_t> sketches = {};  // One for each checksum, the heaviest first.
    std::vector<Name> callers = {};
    std::vector<Name> callees = {};
  };

  /// `build` has the old symbols, if there are any.
  OldProgram(const sample::Profile& profile, const Build& build, const names::Pool& pool,
             const names::Order& order);

  /// All that the profile names, be it only as a call target, in the order of their names.
  const std::vector<Function>& functions() const { return functions_; }
  const Function& operator[](Name name) const { return functions_[places_[names::index(name)]]; }
  bool has(Name name) const { return places_[names::index(name)] != kAbsent; }

  const std::vector<Sketch>& sketches() const { return sketches_; }

  /// The heaviest, or null if the profile has no body of that name.
  const Sketch* sketch(Name name) const;

  /// The place in sketches() of the one for this checksum, which must exist.
  uint32_t sketch_of(Name name, uint64_t checksum) const {
    return by_identity_.at({name, checksum});
  }

 private:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  Function& at(Name name) { return functions_[places_[names::index(name)]]; }
  uint32_t add_sketch(Name name, uint64_t checksum);
  void gather(const sample::Function& function, std::vector<uint64_t>& hottest);
  void finish(Sketch& sketch, const Build& build, const names::Order& order);

  std::vector<Function> functions_;
  std::vector<uint32_t> places_;  // By Name.
  std::vector<Sketch> sketches_;
  std::map<std::pair<Name, uint64_t>, uint32_t> by_identity_;
};

}  // namespace profpipe::match

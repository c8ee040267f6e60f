#pragma once

#include <map>
#include <optional>
#include <vector>

#include "match/build.h"
#include "match/spot.h"

namespace profpipe::match {

/// Answers where, in the new build, one function calls another.
class Routes {
 public:
  struct Call {
    Location site;
    Name callee;
  };

  explicit Routes(const Build& build) : build_(build) {}

  /// The sites of `caller` at that base location.
  std::span<const symbols::Site> sites_at(Name caller, Location location) const;

  /// Whether `callee` can be called there: by name, or through a pointer.
  bool can_call(Name caller, Location location, Name callee) const;

  /// The calls that lead from `caller` to `callee`, through at most a few functions between, and
  /// starting as near as possible to `near`. Empty if there are none.
  std::vector<Call> find(Name caller, Location near, Name callee, size_t most_calls);

 private:
  /// Each callee's sites, sorted.
  using Calls = std::map<Name, std::vector<Location>>;

  const Calls& calls_of(Name caller);
  std::optional<Location> nearest_call(Name caller, Location near, Name callee);
  bool search(Name caller, Location near, Name callee, size_t calls, size_t& budget,
              std::vector<Call>& route);

  const Build& build_;
  std::map<Name, Calls> calls_;
};

}  // namespace profpipe::match

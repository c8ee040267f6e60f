// Finds where one function of a build calls another, directly or through a few functions in
// between. An inlinee whose call has moved into a new wrapper is reattached along such a path.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "match/program/anchor.h"
#include "match/program/build.h"

namespace profpipe::match {

class CallPaths {
 public:
  struct Call {
    Location site;
    Name callee;
  };

  using SiteFilter = llvm::function_ref<bool(Location)>;

  explicit CallPaths(const Build& build) : build_(build) {}

  /// The sites of `caller` at a location.
  std::span<const symbols::Site> sites_at(Name caller, Location location) const;

  /// Whether `caller` can call `callee` at a location, either directly or through a pointer.
  bool can_call(Name caller, Location location, Name callee) const;

  /// A shortest path of calls from `caller` to `callee`, whose first call is as close as possible
  /// to `near` among those that `may_start` accepts. Empty if there is none within the limits of
  /// the search.
  std::vector<Call> find(Name caller, Location near, Name callee, SiteFilter may_start = any_site);

 private:
  /// The sorted call sites of each callee.
  using Calls = std::map<Name, std::vector<Location>>;

  static bool any_site(Location /*site*/) { return true; }

  const Calls& calls_of(Name caller);
  std::optional<Location> nearest_call(Name caller, Location near, Name callee, SiteFilter accepts);
  bool search(Name caller, Location near, Name callee, SiteFilter accepts, size_t calls,
              size_t& budget, std::vector<Call>& path);

  const Build& build_;
  std::map<Name, Calls> calls_;
};

}  // namespace profpipe::match

// Finds the old sites that a new one may have come from. The pre-inliner moves code between
// functions, so a site is looked for in every old copy of the functions that it was inlined from.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <unordered_map>
#include <vector>

#include "match/instr/site_features.h"

namespace profpipe::match {

/// A site that ran in the old build.
struct OldSite {
  const ProfiledFunction* function;
  SiteFeatures features;

  const Layout::Site& site() const { return *features.site; }
  uint64_t count() const { return function->flow.blocks[site().block]; }
};

class SiteIndex {
 public:
  using Visit = llvm::function_ref<void(const OldSite&)>;

  /// `functions` must outlive the index.
  SiteIndex(const std::vector<ProfiledFunction>& functions, const Origins& origins,
            const MatchState& state);

  /// Visits the sites of an old function, or those nearest to one of its lines if there are many.
  void visit_function(const ProfiledFunction& function, int32_t offset, Visit visit) const;

  /// Visits the sites near a line, or inlined near it, in the hottest copies of its function.
  void visit_copies(const SourceLine& line, Visit visit) const;

 private:
  struct Entry {
    int32_t offset;
    const OldSite* site;
  };

  using Entries = std::vector<Entry>;

  static void keep_hottest_copies(Entries& entries);
  static void visit_nearest(const Entries& entries, int32_t offset, size_t most, Visit visit);

  const ProfiledFunction* first_;
  std::vector<std::vector<OldSite>> sites_;  // These two are parallel to the functions.
  std::vector<Entries> by_function_;
  std::unordered_map<uint64_t, Entries> by_definition_;
};

}  // namespace profpipe::match

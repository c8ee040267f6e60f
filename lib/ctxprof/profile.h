// The sum of contextual profiles, and the function names that are known for their GUIDs.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "ctxprof/forest.h"
#include "support/error.h"
#include "support/hash_index.h"

namespace profpipe::ctxprof {

/// The name that a stream gave to a GUID. The GUID need not be the hash of this name, because the
/// GUID of a local function also covers its file name.
struct Label {
  std::string function;
  std::string demangled;
};

using Labels = std::map<uint64_t, Label>;

/// Records a name for `guid`. If several names or demangled names are offered, the
/// lexicographically smallest is kept, so the result does not depend on input order.
void offer_label(Labels& labels, uint64_t guid, std::string_view function,
                 std::string_view demangled);

/// The sum of forests. Two nodes are added together if they have the same role, parent, call site,
/// GUID and number of counters.
class Profile {
 public:
  void add(const Forest& forest, uint64_t weight);
  void absorb(const Profile& other);
  bool empty() const { return nodes_.empty(); }

  /// Returns the sum in preorder and leaves the profile empty. Siblings are sorted by role, call
  /// site, GUID and number of counters.
  Forest take_sorted(const Warn& warn);

 private:
  Forest nodes_;
  HashIndex index_;
  bool has_saturated_ = false;
};

}  // namespace profpipe::ctxprof

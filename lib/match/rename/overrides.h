// The pairs that the user forces or forbids with --renames.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "names/pool.h"

namespace profpipe::match {

class Overrides {
 public:
  struct Forced {
    names::Name from;
    names::Name to;
    std::string origin;  // "FILE:LINE", for messages.
  };

  /// Reads lines of "OLD NEW", "!OLD NEW" and "!OLD", or the rename records of a stream. An old
  /// function that is given several new ones was split.
  Overrides(const std::vector<std::string>& paths, names::Pool& pool);

  /// In the order of the files, without repeats.
  const std::vector<Forced>& forced() const { return forced_; }

  bool forbids(names::Name from, names::Name to) const {
    return forbidden_.contains({from, to}) || forbidden_.contains({from, names::Name::kNone});
  }

 private:
  void force(names::Name from, names::Name to, const std::string& origin);

  std::vector<Forced> forced_;
  std::set<std::pair<names::Name, names::Name>> is_forced_;
  std::set<std::pair<names::Name, names::Name>> forbidden_;
};

}  // namespace profpipe::match

// Finds the old version of each loop, as the one that most of its sites came from.
#pragma once

#include <map>
#include <vector>

#include "match/instr/frequencies.h"
#include "match/instr/site_index.h"

namespace profpipe::match {

class LoopVotes {
 public:
  explicit LoopVotes(const Layout& layout) : layout_(layout) {}

  /// Notes that a site in `block` resembles an old one. `weight` must be positive.
  void add(uint32_t block, const OldSite& origin, double weight);

  /// The bounds for each block that is a header. A loop gets about the trips of its old version. Of
  /// nested loops that came from the same one, all but the most similar may have fewer. If the old
  /// loop is in `predecessor`, which may be null, the most similar should also run as often as
  /// before, however the loops around it have changed.
  std::vector<Trips> bounds(const ProfiledFunction* predecessor) const;

 private:
  struct Vote {
    const ProfiledFunction* function;
    uint32_t header;
    double weight;
  };

  bool is_within(uint32_t loop, uint32_t outer) const;

  const Layout& layout_;
  std::map<uint32_t, std::vector<Vote>> votes_;  // By the header of the new loop.
};

}  // namespace profpipe::match

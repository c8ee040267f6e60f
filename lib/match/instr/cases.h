// Shares the counts of an old switch among the cases of a new one.
#pragma once

#include <span>

#include "match/instr/site_index.h"

namespace profpipe::match {

/// Sets the probability of each edge of the switch `site` in `layout`. A case is recognized by its
/// code as well as by its value, since an enumeration may have been renumbered. A case that is
/// recognized for certain loses its floor.
/// Returns whether most of the old count went to cases that were paired.
bool carry_cases(const OldSite& old, const Layout& layout, const SiteFeatures& site,
                 std::span<double> probabilities, std::span<double> floors);

}  // namespace profpipe::match

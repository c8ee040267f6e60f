// What match tells the user: a record for each function whose name changed, and a summary.
#pragma once

#include <array>
#include <string>

#include "match/state.h"
#include "stream/writer.h"

namespace profpipe::match {

/// A sum of counts, and how much of it applies to the new build before and after the repair.
struct Fit {
  long double total = 0;
  long double before = 0;
  long double after = 0;
  long double doubtful = 0;  // The part of `after` that rests on doubtful pairs.
};

/// Indexed by the tier of the function that the counts belong to.
using FitByTier = std::array<Fit, kTierNames.size()>;

/// Writes a rename, ambiguous or unmatched record for each function that did not keep its name,
/// the heaviest first.
void write_report(const MatchState& state, stream::Writer& writer);

/// The percentage of the counts that fit after the repair, or 0 if there are no counts.
double percent_fitting(const FitByTier& fit);

/// A small table of the share of the counts that fit before and after, overall and by tier.
std::string summarize(const MatchState& state, const FitByTier& fit);

}  // namespace profpipe::match

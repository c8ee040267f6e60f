// What match tells the user: a record for each function whose name changed, and a summary.
#pragma once

#include <array>
#include <optional>
#include <set>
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

/// What the repair of one kind of profile has achieved.
struct Outcome {
  FitByTier fit = {};
  std::string_view unit = "samples";
  std::string_view basis = {};  // Qualifies the fit if the symbols cannot tell it exactly.
  std::string note = {};
};

/// Writes a rename, ambiguous or unmatched record for each function that did not keep its name,
/// the heaviest first. Those in `reported` are left out, and the others are added to it.
void write_report(const MatchState& state, std::set<Name>& reported, stream::Writer& writer);

/// The percentage of the counts that fit after the repair, if there are any.
std::optional<double> percent_fitting(const FitByTier& fit);

/// A small table of the share of the counts that fit before and after, overall and by tier.
std::string summarize(const MatchState& state, const Outcome& outcome);

}  // namespace profpipe::match

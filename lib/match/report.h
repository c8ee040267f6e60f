// Telling the user what match did.
#pragma once

#include <span>
#include <string>

#include "match/programs.h"
#include "match/rewriter.h"
#include "stream/writer.h"

namespace profpipe::match {

/// Writes a rename, ambiguous or unmatched record for each function whose name is gone, those with
/// the most samples first.
void write_report(const Programs& programs, stream::Writer& writer);

/// The percentage of samples that fit after the repair; 100 if there are none.
double percent_fitting(std::span<const Fit> fit);

/// A few lines: the share of samples that fit before and after, in all and by tier.
std::string summarize(const Programs& programs, std::span<const Fit> fit);

}  // namespace profpipe::match

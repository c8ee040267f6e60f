// Repairs a stale profile so that it fits a new build. The stages, in order:
//
//  1. Describe both programs (program/). The new one is a Build, read from symbols. The old one is
//     an OldProgram: functions, calls and locations with counts, which each kind of profile
//     supplies. If there is a diff, source/ compares the text of their functions for the next two
//     stages.
//  2. Pair each old function with a new one (rename/), by name, by learned substitutions and by the
//     call graph. Pairing aligns callers to see what they now call in place of a missing function.
//  3. Align the locations of each old body with those of its new function (align/).
//  4. Rewrite the profile (sample/, instr/ or memprof/).
//  5. Report the pairs, and how much of the profile fits (report.h).
//
// Only those three folders know the kind of profile, and each offers the driver a Repair
// (repair.h). The stages share a MatchState (state.h), and take their weights and thresholds from
// tuning.h.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "stream/writer.h"
#include "support/error.h"

namespace profpipe::match {

struct Options {
  std::vector<std::string> inputs;
  std::vector<std::string> symbols;
  std::vector<std::string> old_symbols;
  std::vector<std::string> renames;
  std::vector<std::string> diffs;
  std::string report;
  std::optional<float> min_confidence;
  std::optional<double> fail_below;  // A percentage of each kind of profile.
  bool infers = true;                // Whether to estimate counts for new code.
  unsigned threads = 1;
};

/// Writes the repaired profiles, followed by the records of other kinds, verbatim and in input
/// order. `say` receives the summary.
void run(const Options& options, stream::Writer& writer,
         const std::function<void(const std::string&)>& say, const Warn& warn);

}  // namespace profpipe::match

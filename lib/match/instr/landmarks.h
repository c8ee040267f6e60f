// Finds the code in a new function whose count the old profile bounds.
#pragma once

#include "match/instr/calibration.h"
#include "match/instr/entries.h"
#include "match/instr/transfer.h"

namespace profpipe::match {

struct LandmarkProblem {
  const Layout& layout;
  const ProfiledFunction* predecessor;  // Null if there is none that ran.
  std::span<const Transfer::Site> sites;
  double entries;
};

/// A site or callee of the predecessor should be reached about as often as it was, and no function
/// should be called much more often than it ran in the whole profile.
std::vector<Landmark> find_landmarks(const LandmarkProblem& problem, const Origins& origins,
                                     const EntryModel& model);

}  // namespace profpipe::match

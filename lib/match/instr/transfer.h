// Carries what the old sites measured over to the sites of one new function.
//
// A site has no identity that survives an edit, so each new one takes a blend of the old ones that
// resemble it, weighted by their likeness, and of LLVM's static estimate.
#pragma once

#include <span>
#include <vector>

#include "match/instr/frequencies.h"
#include "match/instr/site_index.h"

namespace profpipe::match {

struct Transfer {
  Probabilities probabilities;    // Of the edges of each block.
  std::vector<bool> is_doubtful;  // Whether those are guesses, at least in part.
  Probabilities floors;  // The least probability of each edge, which hedges against a wrong guess.
  std::vector<Trips> trips;  // For each block that is the header of a loop.

  struct Site {
    const OldSite* origin = nullptr;  // Null if the site was not recognized.
    double probability = 0.5;         // That a select takes its first value.
  };

  std::vector<Site> sites;
};

struct TransferProblem {
  const Layout& layout;
  std::span<const ProfiledFunction* const> predecessors;  // Its old versions, with layouts.
  std::span<const ProfiledFunction* const> relatives;     // Others that code may have come from.
};

Transfer transfer(const TransferProblem& problem, const SiteIndex& index, const Origins& origins,
                  const NameTokenizer& tokenizer);

/// Whether two layouts have the same blocks, edges and counters, and sites of the same kinds.
bool have_same_graph(const Layout& a, const Layout& b);

}  // namespace profpipe::match

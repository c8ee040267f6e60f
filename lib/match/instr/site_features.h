// Describes a branch, switch, select or value site in terms that are the same in both builds, and
// scores how alike two of them are.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <vector>

#include "match/instr/origins.h"

namespace profpipe::match {

using symbols::Sketch;

/// The code in a few blocks.
struct Region {
  Sketch code = 0;
  Sketch callees = 0;  // By base name, whether they are called or inlined.
  Sketch lines = 0;

  Region& operator|=(const Region& other);
};

struct SiteFeatures {
  const Layout::Site* site;

  /// The site's own line, then that of each call through which it was inlined, from the inside out.
  llvm::SmallVector<SourceLine, 2> lines = {};

  Token base_name = kNoToken;  // That of the innermost function.
  Sketch context = 0;          // The calls in `lines`, and their functions.
  Region block = {};
  llvm::SmallVector<Region, 2> outcomes = {};  // What follows each edge of a branch or switch.
  Region all_outcomes = {};
  std::vector<SourceLine> case_lines =
      {};  // The first line of each case, in the switch's function.
};

/// The features of each site of a layout, in order.
std::vector<SiteFeatures> describe_sites(const Layout& layout, Side side, const Origins& origins,
                                         const NameTokenizer& tokenizer);

/// Whether the counts of an old site can stand for those of a new one at all.
bool are_comparable(Layout::SiteKind old_kind, Layout::SiteKind new_kind);

/// Whether two sites are on the same line, and so are all the calls that inlined them.
bool have_same_lines(const SiteFeatures& old_site, const SiteFeatures& new_site);

struct Likeness {
  float score = 0;
  bool is_inverted = false;  // The first outcome of one branch is the second of the other.
};

Likeness compare_sites(const SiteFeatures& old_site, const SiteFeatures& new_site);
float compare_lines(const SourceLine& old_line, const SourceLine& new_line);
float compare_regions(const Region& a, const Region& b);

}  // namespace profpipe::match

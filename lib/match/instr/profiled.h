// The records of an instrumented profile, each joined with its layout in the old build.
#pragma once

#include <string>
#include <vector>

#include "instr/record.h"
#include "support/error.h"
#include "symbols/flow.h"
#include "symbols/layouts.h"

namespace profpipe::match {

using names::Name;
using symbols::PgoSymbol;
using Layout = symbols::CounterLayout;

struct ProfiledFunction {
  const instr::Record* record;
  PgoSymbol name;
  const Layout* layout = nullptr;  // Null if the old symbols do not explain the counters.
  symbols::Flow flow = {};
  std::vector<uint64_t> forward_entries = {};  // The count of each block, without back edges.
  uint64_t hottest = 0;                        // The highest count of a block.

  /// A function that never returned may seem not to have been entered, so this is then 1.
  uint64_t entries() const { return std::max<uint64_t>(flow.entries(), hottest > 0 ? 1 : 0); }

  /// How often the function itself, or one inlined copy, was entered.
  uint64_t entries_of(const Layout::Frame& frame) const {
    return frame.block == 0 ? entries() : flow.blocks[frame.block];
  }
};

/// Splits a PGO name, and interns its parts.
PgoSymbol pgo_symbol_of(Name pgo_name, names::Pool& pool);

/// Whether clang applies a record of the right name to a function without complaint.
bool fits(const instr::Record& record, const Layout& layout);

/// Gives the functions their layouts and flows. Throws if the layouts, which come from the file
/// `source`, are of another build or compiler than the profile.
void join_layouts(std::vector<ProfiledFunction>& functions, const symbols::Layouts& layouts,
                  const std::string& source, const names::Pool& pool, const Warn& warn);

}  // namespace profpipe::match

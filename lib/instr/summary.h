#pragma once

#include <cstdint>
#include <vector>

#include "instr/record.h"
#include "kind/cutoffs.h"

namespace profpipe::instr {

/// The figures that an indexed profile stores, and from which LLVM decides what is hot.
struct Summary {
  uint64_t functions = 0;
  uint64_t counters = 0;
  uint64_t max_first_counter = 0;  // LLVM's "maximum function count".
  uint64_t max_other_counter = 0;  // LLVM's "maximum internal block count".
  uint64_t total = 0;              // It wraps at 2^64, as LLVM's does.
  std::vector<kind::Cutoff> cutoffs;
};

/// Summarizes the records for which `is_included` holds, except those with a mark.
Summary summarize(std::span<const Record> records,
                  const std::function<bool(const Record&)>& is_included);

}  // namespace profpipe::instr

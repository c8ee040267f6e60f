// The table of kinds: how the records of each are summed, summarized and compared.
//
// A kind without a row still passes through every filter, and demangle and intern work on it.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "kind/comparison.h"
#include "kind/sum.h"
#include "kind/summary.h"
#include "kinds/options.h"

namespace profpipe::kinds {

/// A null function means that the kind does not take part in that job.
struct Kind {
  std::string_view name;         // The value of "kind" in its main record.
  std::string_view plural = {};  // What messages call its records.

  /// Whether a second copy of a record adds nothing, so that readers may skip it.
  bool ignores_repeats = false;

  std::unique_ptr<kind::Sum> (*make_sum)(const Options&) = nullptr;
  std::unique_ptr<kind::Summarizer> (*make_summarizer)() = nullptr;
  std::vector<kind::FieldTally> tallies = {};
  std::unique_ptr<kind::Comparison> (*make_comparison)(const kind::CompareSettings&) = nullptr;
};

/// The kinds, in the order in which their results are written.
const std::vector<Kind>& all_kinds();

}  // namespace profpipe::kinds

// What the table of kinds needs of instrumented profiles.
#pragma once

#include <memory>

#include "instr/options.h"
#include "kind/comparison.h"
#include "kind/sum.h"
#include "kind/summary.h"

namespace profpipe::instr {

/// `options` must outlive the sum.
std::unique_ptr<kind::Sum> make_sum(const Options& options);

std::unique_ptr<kind::Summarizer> make_summarizer();
std::unique_ptr<kind::Comparison> make_comparison(const kind::CompareSettings& settings);

}  // namespace profpipe::instr

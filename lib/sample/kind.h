// What the table of kinds needs of sample profiles.
#pragma once

#include <memory>

#include "kind/comparison.h"
#include "kind/sum.h"
#include "kind/summary.h"
#include "sample/options.h"

namespace profpipe::sample {

/// `options` must outlive the sum.
std::unique_ptr<kind::Sum> make_sum(const Options& options);

std::unique_ptr<kind::Summarizer> make_summarizer();
std::unique_ptr<kind::Comparison> make_comparison(const kind::CompareSettings& settings);

}  // namespace profpipe::sample

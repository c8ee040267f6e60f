// What the table of kinds needs of remarks.
#pragma once

#include <memory>

#include "kind/comparison.h"
#include "kind/sum.h"
#include "kind/summary.h"

namespace profpipe::remarks {

std::unique_ptr<kind::Sum> make_sum();
std::unique_ptr<kind::Summarizer> make_summarizer();
std::unique_ptr<kind::Comparison> make_comparison(const kind::CompareSettings& settings);

}  // namespace profpipe::remarks

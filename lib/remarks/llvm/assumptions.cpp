// The bitstream reader converts LLVM's remark types to ours by their numbers, which this checks.
#include <llvm/Remarks/Remark.h>

#include "remarks/remark.h"

namespace profpipe::remarks {
namespace {

using Theirs = llvm::remarks::Type;

/// LLVM's types start with Unknown.
constexpr bool is_next(Type ours, Theirs theirs) {
  return static_cast<int>(ours) + 1 == static_cast<int>(theirs);
}

static_assert(is_next(Type::kPassed, Theirs::Passed) && is_next(Type::kMissed, Theirs::Missed) &&
              is_next(Type::kAnalysis, Theirs::Analysis) &&
              is_next(Type::kAnalysisFpCommute, Theirs::AnalysisFPCommute) &&
              is_next(Type::kAnalysisAliasing, Theirs::AnalysisAliasing) &&
              is_next(Type::kFailure, Theirs::Failure) && Theirs::Last == Theirs::Failure);

}  // namespace
}  // namespace profpipe::remarks

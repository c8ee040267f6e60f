// The bitstream reader converts LLVM's remark types to ours by their numbers, which this checks.
#include <llvm/Remarks/Remark.h>

#include "remarks/remark.h"

namespace profpipe::remarks {
namespace {

using LlvmType = llvm::remarks::Type;

/// LLVM's types start with Unknown.
constexpr bool corresponds(Type ours, LlvmType llvm_type) {
  return static_cast<int>(ours) + 1 == static_cast<int>(llvm_type);
}

static_assert(corresponds(Type::kPassed, LlvmType::Passed) &&
              corresponds(Type::kMissed, LlvmType::Missed) &&
              corresponds(Type::kAnalysis, LlvmType::Analysis) &&
              corresponds(Type::kAnalysisFpCommute, LlvmType::AnalysisFPCommute) &&
              corresponds(Type::kAnalysisAliasing, LlvmType::AnalysisAliasing) &&
              corresponds(Type::kFailure, LlvmType::Failure) &&
              LlvmType::Last == LlvmType::Failure);

}  // namespace
}  // namespace profpipe::remarks

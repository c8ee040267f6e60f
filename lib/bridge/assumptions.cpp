// The numbers that the core spells out because it does not see LLVM's headers, checked against
// them. With an LLVM that changes one, the build stops here.
#include <llvm/ProfileData/SampleProf.h>
#include <llvm/Remarks/Remark.h>

#include "remarks/remark.h"
#include "sample/extbinary.h"

namespace profpipe::sample::extbinary {
namespace {

namespace theirs = llvm::sampleprof;

static_assert(kSummary == theirs::SecProfSummary && kNames == theirs::SecNameTable &&
              kSymbolList == theirs::SecProfileSymbolList &&
              kOffsets == theirs::SecFuncOffsetTable && kMetadata == theirs::SecFuncMetadata &&
              kContextTable == theirs::SecCSNameTable && kFunctions == theirs::SecLBRProfile);

static_assert(kCompressed == static_cast<uint64_t>(theirs::SecCommonFlags::SecFlagCompress) &&
              kFlat == static_cast<uint64_t>(theirs::SecCommonFlags::SecFlagFlat));

constexpr uint64_t upper(auto flag) { return static_cast<uint64_t>(flag) << 32; }

static_assert(kNamesAreMd5 == upper(theirs::SecNameTableFlags::SecFlagMD5Name));
static_assert(kNamesAreFixedLength == upper(theirs::SecNameTableFlags::SecFlagFixedLengthMD5));
static_assert(kNamesHaveUniqSuffix == upper(theirs::SecNameTableFlags::SecFlagUniqSuffix));
static_assert(kOffsetsAreOrdered == upper(theirs::SecFuncOffsetFlags::SecFlagOrdered));
static_assert(kMetadataHasChecksums == upper(theirs::SecFuncMetadataFlags::SecFlagIsProbeBased));
static_assert(kMetadataHasAttributes == upper(theirs::SecFuncMetadataFlags::SecFlagHasAttribute));

using Summary = theirs::SecProfSummaryFlags;

constexpr uint64_t stored(Flags flag) {
  return std::ranges::find(kSummaryFlags, flag, &SummaryFlag::ours)->theirs;
}

static_assert(stored(kPartial) == upper(Summary::SecFlagPartial));
static_assert(stored(kContexts) == upper(Summary::SecFlagFullContext));
static_assert(stored(kFlowSensitive) == upper(Summary::SecFlagFSDiscriminator));
static_assert(stored(kPreInlined) == upper(Summary::SecFlagIsPreInlined));
static_assert(kSummaryHasVtables == upper(Summary::SecFlagHasVTableTypeProf));

static_assert(kShouldBeInlined == theirs::ContextShouldBeInlined &&
              kDuplicatedIntoBase == theirs::ContextDuplicatedIntoBase);

}  // namespace
}  // namespace profpipe::sample::extbinary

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

// Our readers and writers spell out the constants of extbinary, since they do not include LLVM's
// headers. This file checks each one, so the build stops with an LLVM that has changed any.
#include <llvm/ProfileData/SampleProf.h>

#include "sample/binary/extbinary.h"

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

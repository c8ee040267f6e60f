// The constants of LLVM's extensible binary format, from llvm/ProfileData/SampleProf.h.
//
// After the magic and version comes a table of sections: a 64-bit count, then each one's type,
// flags, offset and size in 64 bits. Within sections, numbers are ULEB128.
#pragma once

#include <array>
#include <cstdint>

#include "sample/function.h"

namespace profpipe::sample::extbinary {

constexpr uint64_t kVersion = 103;

// Section types.
constexpr uint64_t kSummary = 1;
constexpr uint64_t kNames = 2;
constexpr uint64_t kSymbolList = 3;
constexpr uint64_t kOffsets = 4;
constexpr uint64_t kMetadata = 5;
constexpr uint64_t kContextTable = 6;
constexpr uint64_t kFunctions = 32;

// Flags of any section.
constexpr uint64_t kCompressed = 1;
constexpr uint64_t kFlat = 2;

// Flags that are specific to one section type use the upper 32 bits.
constexpr uint64_t section_flag(unsigned bit) { return uint64_t{1} << (32 + bit); }

constexpr uint64_t kSummaryHasVtables = section_flag(5);
constexpr uint64_t kNamesAreMd5 = section_flag(0);
constexpr uint64_t kNamesAreFixedLength = section_flag(1);
constexpr uint64_t kNamesHaveUniqSuffix = section_flag(2);
constexpr uint64_t kOffsetsAreOrdered = section_flag(0);
constexpr uint64_t kMetadataHasChecksums = section_flag(0);
constexpr uint64_t kMetadataHasAttributes = section_flag(1);

struct SummaryFlag {
  Flags ours;
  uint64_t theirs;
};
constexpr std::array<SummaryFlag, 4> kSummaryFlags = {{
    {kPartial, section_flag(0)},
    {kContexts, section_flag(1)},
    {kFlowSensitive, section_flag(2)},
    {kPreInlined, section_flag(4)},
}};

}  // namespace profpipe::sample::extbinary

// The layout of an indexed profile, in which every number is a little-endian 64-bit word.
//
// The header has the magic, the version with the flags, two unused words, and the offsets of the
// sections. Then come the summary, a second summary if the profile is context-sensitive, and LLVM's
// on-disk hash table from names to records.
#pragma once

#include <array>
#include <cstdint>

namespace profpipe::instr::indexed {

constexpr uint64_t kMagic = 0x8169666f72706cff;

constexpr unsigned kOldestVersion = 4;
constexpr unsigned kNewestVersion = 13;

/// The sections, in the order of their offsets in the header.
enum Section : uint8_t { kTable, kMemProf, kBinaryIds, kTraces, kVtableNames };

/// The version that added each section.
constexpr std::array<unsigned, 5> kSectionSince = {1, 8, 9, 10, 12};

constexpr unsigned kBitmapsSince = 11;

/// A front end computes a function's hash as the profile's version tells it to. Versions 6 to 12
/// share one function. From 13 on, the top four bits of a hash are cleared.
constexpr unsigned kFrontEndHashV3Since = 6;
constexpr unsigned kFrontEndHashV4Since = 13;

}  // namespace profpipe::instr::indexed

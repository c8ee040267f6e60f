#include "instr/indexed/version.h"

#include "instr/indexed/format.h"

namespace profpipe::instr {
namespace {

using namespace indexed;

/// Which releases of clang compute the hashes that a profile has. Raw version 10 does not tell,
/// since LLVM 19 to 22 all write it.
enum class HashedBy : uint8_t { kAnyRelease, kBefore22, kFrom22 };

/// The front end packs up to ten statement types, numbered from 1 to 32, into six bits each. Only a
/// longer function gets a digest, and only a digest depends on the release.
bool is_digest(uint64_t hash) {
  for (; hash != 0; hash >>= 6) {
    if (hash % 64 == 0 || hash % 64 > 32) return true;
  }
  return false;
}

HashedBy hashed_by(const Profile& profile, const names::Pool& pool) {
  HashedBy found = HashedBy::kAnyRelease;
  if ((profile.metadata.flags() & kIrLevel) != 0) return found;
  for (const Record& record : profile.records) {
    // rustc has a hash of its own, which no version changes.
    if (pool.text(record.name).starts_with("_R")) continue;
    if (record.hash >> 60 != 0) return HashedBy::kBefore22;
    if (is_digest(record.hash)) found = HashedBy::kFrom22;
  }
  return found;
}

/// The newest version that every compiler which may have written the raw inputs can read.
IndexedVersion version_for_inputs(unsigned raw_version, HashedBy hashes) {
  if (raw_version == 8) return IndexedVersion::k7;
  if (raw_version == 9) return IndexedVersion::k11;
  if (raw_version == 10 && hashes != HashedBy::kFrom22) return IndexedVersion::k12;
  return IndexedVersion::kDefault;
}

void warn_of_losses(const Profile& profile, unsigned version, const Warn& warn) {
  const auto lose = [&](bool has_any, unsigned since, std::string_view what) {
    if (has_any && version < since)
      warn(concat("indexed version ", version, " cannot hold ", what, ", which are left out"));
  };
  const auto any_record = [&](auto holds) { return std::ranges::any_of(profile.records, holds); };
  lose(any_record([](const Record& record) { return !record.bitmap.empty(); }), kBitmapsSince,
       "MC/DC bitmaps");
  lose(any_record([](const Record& record) { return record.sites[kVtable] > 0; }),
       kSectionSince[kVtableNames], "vtable profiles");
  lose(!profile.metadata.traces.empty(), kSectionSince[kTraces], "temporal traces");
}

}  // namespace

unsigned choose_indexed_version(const Profile& profile, const names::Pool& pool,
                                IndexedVersion wanted, const Warn& warn) {
  const HashedBy hashes = hashed_by(profile, pool);
  const bool has_old_hashes = hashes == HashedBy::kBefore22;
  if (wanted == IndexedVersion::kOfInputs)
    wanted = version_for_inputs(profile.metadata.oldest_raw_version, hashes);
  if (wanted == IndexedVersion::kDefault)
    wanted = has_old_hashes ? IndexedVersion::k12 : IndexedVersion::k13;

  const auto version = static_cast<unsigned>(wanted);
  if (has_old_hashes && version >= kFrontEndHashV4Since) {
    warn(concat("these front-end hashes are from before LLVM 22, and indexed version ", version,
                " makes clang compute others; --indexed-version=12 keeps them valid"));
  }
  if ((profile.metadata.flags() & kLoopEntries) != 0 && wanted < IndexedVersion::k12) {
    throw Error("a compiler that needs indexed version ", version,
                " does not know loop-entry counters, and would misread them");
  }
  warn_of_losses(profile, version, warn);
  return version;
}

}  // namespace profpipe::instr

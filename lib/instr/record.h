// The counters of one instrumented function: what every reader gives and every writer takes.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "kind/origin.h"
#include "names/pool.h"

namespace profpipe::instr {

using names::Name;

/// How a program was instrumented. These are the top nine bits of a file's version.
using Flags = uint16_t;
constexpr unsigned kFlagsShift = 55;

constexpr Flags kLoopEntries = 1 << 0;
constexpr Flags kIrLevel = 1 << 1;  // Without it, the front end placed the counters.
constexpr Flags kContextSensitive = 1 << 2;
constexpr Flags kEntryFirst = 1 << 3;
constexpr Flags kDebugInfoCorrelated = 1 << 4;
constexpr Flags kByteCounters = 1 << 5;
constexpr Flags kEntryOnly = 1 << 6;
constexpr Flags kHasMemProf = 1 << 7;
constexpr Flags kTemporal = 1 << 8;

/// The flags that decide what each counter means, although they do not change a function's hash.
/// Profiles that differ in them must not be added.
constexpr Flags kCountingFlags = kIrLevel | kLoopEntries | kEntryFirst | kByteCounters | kEntryOnly;

/// The flags that a record carries. The other two describe only the file that it came from.
constexpr Flags kRecordFlags = kCountingFlags | kContextSensitive | kTemporal;

/// Describes the counting flags for a message: "IR-level, entry-first".
std::string describe(Flags flags);

/// Counters saturate here, since a file uses the two values above as marks.
constexpr uint64_t kMaxCount = UINT64_MAX - 2;

/// A function that was not run, but that a sample profile shows to be warm or hot, has a mark.
enum class Mark : uint8_t { kNone, kWarm, kHot };

enum ValueKind : uint8_t { kCallTarget, kMemOpSize, kVtable };
constexpr std::array kValueKinds = {kCallTarget, kMemOpSize, kVtable};

/// A file has room for this many values at one site.
constexpr size_t kMaxSiteValues = 255;

/// How often a value was seen at a site. The value of a call target or vtable is the GUID of its
/// name, or 0 if it was not instrumented.
struct ValueCount {
  ValueKind kind;
  uint32_t site;
  uint64_t value;
  uint64_t count;

  auto key() const { return std::tuple(kind, site, value); }
};

using SiteCounts = std::array<uint32_t, kValueKinds.size()>;

struct Record {
  Name name = Name::kNone;  // The PGO name, which for a local function starts with its file.
  Flags flags = 0;
  Mark mark = Mark::kNone;
  uint64_t hash = 0;
  kind::Origin origin = 0;
  SiteCounts sites = {};
  std::vector<uint64_t> counters;  // There is at least one.
  std::vector<uint8_t> bitmap;     // The test vectors that MC/DC coverage has seen.
  std::vector<ValueCount> values;
  bool is_estimated = false;  // `match` derived the counts from those of other code.

  /// Records of one name and hash can be added only if they also agree in this.
  auto layout() const {
    return std::tuple(counters.size(), mark != Mark::kNone, bitmap.size(), sites,
                      flags & kCountingFlags);
  }

  /// Whether it comes from the second, context-sensitive, round of IR instrumentation. A front-end
  /// hash can have that bit by chance.
  bool is_context_sensitive() const { return (flags & kIrLevel) != 0 && has_context_bit(); }
  bool has_context_bit() const { return (hash >> 60 & 1) != 0; }

  /// Whether it was counted as -fprofile-generate does by default, which `symbols --instr` lays
  /// out.
  bool has_plain_counters() const {
    return (flags & kCountingFlags) == kIrLevel && !has_context_bit();
  }

  /// The sum of the counters, which saturates.
  uint64_t total() const;

  /// Moves a mark out of the first counter, where files keep it.
  void take_mark();

  /// A counter as a file holds it.
  uint64_t stored_counter(size_t index) const {
    if (index > 0 || mark == Mark::kNone) return counters[index];
    return mark == Mark::kHot ? UINT64_MAX : UINT64_MAX - 1;
  }
};

/// A reader reuses the record after the call.
using RecordVisitor = std::function<void(Record&)>;

/// Adds up the repeated values of each site, and sorts them by kind, site and value.
void combine_values(std::vector<ValueCount>& values);

/// Combines the values, and brings each site into LLVM's order: the most frequent value first.
void sort_values(std::vector<ValueCount>& values);

/// Visits the values of each site of one kind, empty sites included. The values must be sorted.
template <typename Visit>
void for_each_site(const Record& record, ValueKind kind, const Visit& visit) {
  auto next = std::ranges::lower_bound(record.values, kind, {}, &ValueCount::kind);
  for (uint32_t site = 0; site < record.sites[kind]; ++site) {
    const auto first = next;
    while (next != record.values.end() && next->kind == kind && next->site == site) ++next;
    visit(std::span(first, next));
  }
}

/// Those of a site's sorted values that fit into a file.
inline std::span<const ValueCount> storable(std::span<const ValueCount> site) {
  return site.first(std::min(site.size(), kMaxSiteValues));
}

}  // namespace profpipe::instr

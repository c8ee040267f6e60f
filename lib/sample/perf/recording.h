// What is kept of a recording: how often each address was seen, by event and by mapped file.
//
// perf stores build ids after the samples, so a reader that streams cannot tell which file is the
// user's binary until it has finished. Addresses are therefore counted for every file.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "support/hash_index.h"

namespace profpipe::sample::perf {

/// Stands for any address that is not in the file at hand. DenseMap reserves the two above it.
constexpr uint64_t kOutside = UINT64_MAX - 2;

/// What perf calls the kernel's image. In a mapping, the name of a symbol follows.
constexpr std::string_view kKernelName = "[kernel.kallsyms]";

/// What an event is called if the text of `perf script` does not name it.
constexpr std::string_view kUnnamedEvent = "unnamed";

/// A program, a shared library or anything else that had code mapped.
struct MappedFile {
  /// What the addresses that are counted for a file are relative to.
  enum class Base : uint8_t {
    kFileStart,
    kKernelSymbol,  // The kernel is located by the address of one symbol, such as _text.
    kNone,          // The recording has no mappings, so addresses are as the process saw them.
  };

  std::string path;
  std::string build_id = {};  // In hexadecimal, or empty if it is not known.
  Base base = Base::kFileStart;
  std::string symbol = {};

  auto operator<=>(const MappedFile&) const = default;
};

/// A taken branch, and the instructions that ran in a straight line after it.
struct Trace {
  uint64_t from = kOutside;
  uint64_t to = 0;
  uint64_t until = kOutside;  // The source of the next taken branch.

  auto operator<=>(const Trace&) const = default;
};

// NOLINTBEGIN(readability-identifier-naming): DenseMap asks for these names.
struct TraceTraits {
  static Trace getEmptyKey() { return {.to = UINT64_MAX}; }
  static Trace getTombstoneKey() { return {.to = UINT64_MAX - 1}; }
  static unsigned getHashValue(const Trace& trace) {
    return mix(trace.from ^ (trace.until << 24), trace.to);
  }
  static bool isEqual(const Trace& a, const Trace& b) { return a == b; }
};
// NOLINTEND(readability-identifier-naming)

/// The samples at one address.
struct Hits {
  /// The weight of a sample of average period, in a sum of recordings.
  static constexpr uint64_t kUnitWeight = 1024;

  uint64_t samples = 0;
  uint64_t weight = 0;  // Within one recording, this is the sum of the periods.
};

/// The counts of one event in one file. An event fills either `hits` or `traces`.
struct AddressCounts {
  uint64_t samples = 0;
  llvm::DenseMap<uint64_t, Hits> hits;
  llvm::DenseMap<Trace, uint64_t, TraceTraits> traces;

  bool empty() const { return hits.empty() && traces.empty(); }
};

struct EventCounts {
  std::string name;
  bool has_branches = false;
  bool has_call_chains = false;
  uint64_t samples = 0;  // This includes the samples that fell in no file.
  std::map<uint32_t, AddressCounts> by_file = {};
};

struct Recording {
  std::string name;
  std::vector<MappedFile> files = {};
  std::vector<EventCounts> events = {};
  uint64_t lost = 0;  // The records that the kernel dropped, nearly all of which are samples.
};

}  // namespace profpipe::sample::perf

// What a build contains: its functions, and where in them samples can land.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "names/pool.h"

namespace profpipe::symbols {

using names::Name;

constexpr uint32_t kNoBlock = UINT32_MAX;
constexpr uint32_t kMaxOffset = 0xffff;

/// A location that can hold samples. A location with several callees has one Site for each.
struct Site {
  uint32_t offset = 0;         // Lines from the function's first, in 16 bits; or a probe id.
  uint32_t discriminator = 0;  // Only the base discriminator.
  Name callee = Name::kNone;
  uint32_t block = kNoBlock;
  uint16_t shape = 0;      // A hash of the opcodes and types here, or 0 if they are unknown.
  uint16_t prototype = 0;  // That of an indirect call, as in Symbol.
  bool calls_indirectly = false;
  bool is_light = false;    // The code only moves data or jumps, so it is often optimized away.
  bool is_ignored = false;  // There are only branches and intrinsics, which the loader passes over.
  bool has_only_calls = false;  // Apart from those there are only direct calls, and at least one.

  uint64_t key() const { return uint64_t{offset} << 32 | discriminator; }
  bool operator==(const Site&) const = default;
};

/// A group of basic blocks that always run equally often: a node of a condensed dominator tree.
struct Block {
  uint32_t parent = kNoBlock;  // The immediate dominator, which has a lower index.
  bool loops = false;          // Whether it can run more often than its parent.
  uint8_t percent = 0;         // If not, the static probability that it runs when its parent does.

  bool operator==(const Block&) const = default;
};

/// The source locations or the pseudo probes of one function, with its control flow.
struct LocationTable {
  std::vector<Site> sites;    // Sorted by key.
  std::vector<Block> blocks;  // Empty if the control flow is unknown.
  uint64_t checksum = 0;      // The CFG checksum of a table of probes, or 0.

  /// Sorts the sites and merges those at the same location, leaving one for each distinct callee.
  /// The callees of a location keep their order.
  void normalize();

  /// Adds the sites of another copy of the function, and leaves them unsorted. A block index is
  /// meaningful only in its own list, so the control flow is discarded if the two lists differ.
  void append(const LocationTable& other);
};

/// A call in the source, at the line and column by which MemProf knows it.
struct Call {
  uint32_t offset = 0;
  uint32_t column = 0;
  Name callee = Name::kNone;  // It is kNone for an indirect call.

  bool operator==(const Call&) const = default;
};

/// Hashes and sizes that distinguish two definitions of a function. Only `unwinding` covers the
/// code that is reached by exceptions alone.
struct Body {
  uint64_t flow = 0;       // A hash of the control-flow graph.
  uint64_t calls = 0;      // A hash of the callees, in order.
  uint64_t code = 0;       // A hash of the graph and the instructions.
  uint64_t unwinding = 0;  // Like `code`, with the exception paths included.
  uint32_t blocks = 0;
  uint32_t call_sites = 0;
  uint64_t counters = 0;  // 0 unless the function is instrumented.
  bool can_be_inlined = false;
};

struct Symbol {
  Name name = Name::kNone;
  uint64_t guid = 0;
  std::string linkage;
  std::string module;
  std::string file;
  uint32_t line = 0;
  uint16_t prototype = 0;     // A hash of the function's type in IR, or 0 if that is unknown.
  bool is_optimized = false;  // Optimization may have removed locations and calls.
  /// Another function has the same name, such as a static function in another file. No locations
  /// are written then, because they could belong to either.
  bool has_name_collision = false;
  std::optional<Body> body;  // Known only from IR.
  LocationTable lines;
  LocationTable probes;
  std::vector<Call> calls;  // Known only from IR.
};

/// The GUID of a function that is local to the source file called `source`.
uint64_t local_guid(std::string_view source, std::string_view name);

/// The offset of a source line, as LLVM computes it.
constexpr uint32_t offset_of(uint32_t line, uint32_t first_line) {
  return (line - first_line) & kMaxOffset;
}

}  // namespace profpipe::symbols

// What a build contains: its functions, and where in them samples can land.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "names/pool.h"

namespace profpipe::symbols {

using names::Name;

constexpr uint32_t kNoBlock = UINT32_MAX;

/// A place that can hold samples. A place with several callees has one of these for each.
struct Site {
  uint32_t offset = 0;         // From the function's first line, in 16 bits; or a probe id.
  uint32_t discriminator = 0;  // The base discriminator alone.
  Name callee = Name::kNone;
  uint32_t block = kNoBlock;
  uint16_t shape = 0;  // A hash of the kinds of instruction here, or 0 if they are unknown.
  bool calls_indirectly = false;
  bool is_light = false;  // It only moves data or jumps, which optimization often does away with.

  uint64_t place() const { return uint64_t{offset} << 32 | discriminator; }
  bool operator==(const Site&) const = default;
};

/// Basic blocks that always run equally often.
struct Block {
  uint32_t parent = kNoBlock;  // The nearest that every path here goes through. It comes earlier.
  bool loops = false;          // Whether it can run more often than its parent.
  uint8_t percent = 0;  // Otherwise, a static guess at how often it runs when its parent does.

  bool operator==(const Block&) const = default;
};

struct Outline {
  std::vector<Site> sites;    // Sorted by place.
  std::vector<Block> blocks;  // Empty if the control flow is unknown.
  uint64_t checksum = 0;      // Of the control flow, with probes.

  /// Sorts the sites, and joins what several of them say about one place. Calls keep their order.
  void tidy();

  /// Adds the sites of another copy of the function, and leaves them unsorted. A block index is
  /// meaningful only in its own list, so the control flow is discarded if the two lists differ.
  void append(const Outline& other);
};

/// What tells one definition of a function from another.
struct Body {
  uint64_t flow = 0;   // A hash of the graph of blocks.
  uint64_t calls = 0;  // Of the callees, in order.
  uint64_t code = 0;   // Of the graph and the instructions.
  uint64_t unwinding =
      0;  // The same, with the code that only an exception reaches. The rest is without.
  uint32_t blocks = 0;
  uint32_t call_sites = 0;
  uint64_t counters = 0;  // If it is instrumented.
  bool can_be_inlined = false;
};

struct Symbol {
  Name name = Name::kNone;
  uint64_t guid = 0;
  std::string linkage;
  std::string module;
  std::string file;
  uint32_t line = 0;
  bool is_optimized = false;  // Then its outlines lack what optimization has removed.
  bool has_namesake = false;  // Such as a static function in another file. Then no place holds.
  std::optional<Body> body;   // Only IR tells.
  Outline lines;
  Outline probes;
};

/// The GUID of a function that is local to the source file called `source`.
uint64_t local_guid(std::string_view source, std::string_view name);

/// The offset of a source line, as LLVM computes it.
constexpr uint32_t offset_of(uint32_t line, uint32_t first_line) {
  return (line - first_line) & 0xffff;
}

}  // namespace profpipe::symbols

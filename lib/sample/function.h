// The samples of one top-level function or calling context: what every reader gives and every
// writer takes.
//
// The inline tree is a flat list, as in the stream. Reading one into reused vectors allocates
// nothing, and no algorithm recurses, however deep the tree.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "names/pool.h"

namespace profpipe::sample {

using names::Name;

constexpr uint32_t kMaxOffset = 0xffff;
constexpr uint32_t kMaxInlineDepth = 30'000;

/// A line, counted from the function's first, or a probe id; and a discriminator.
struct Location {
  uint32_t offset = 0;
  uint32_t discriminator = 0;

  uint64_t key() const { return uint64_t{offset} << 32 | discriminator; }
  bool operator==(const Location&) const = default;
  std::strong_ordering operator<=>(const Location& other) const { return key() <=> other.key(); }
};

/// Properties of a whole profile. Each of its functions carries them.
using Flags = uint8_t;
constexpr Flags kContexts = 1;
constexpr Flags kProbes = 2;
constexpr Flags kFlowSensitive = 4;
constexpr Flags kPreInlined = 8;
constexpr Flags kPartial = 16;
constexpr Flags kAllFlags = 31;

constexpr uint32_t kShouldBeInlined = 2;
constexpr uint32_t kDuplicatedIntoBase = 4;

/// An input's number and a line in it, as one number that orders them.
using Origin = uint64_t;
constexpr Origin origin_of(size_t input, uint64_t line) { return uint64_t{input} << 36 | line; }
constexpr size_t input_of(Origin origin) { return origin >> 36; }
constexpr uint64_t line_of(Origin origin) { return origin & ((uint64_t{1} << 36) - 1); }

constexpr uint32_t kNoBody = UINT32_MAX;

/// The function itself, or one copy of an inlinee.
struct Body {
  Location site = {};  // In the parent.
  uint32_t parent = kNoBody;
  Name name = Name::kNone;
  uint64_t checksum = 0;
  uint64_t total = 0;  // As the profiler gave it, which is not the sum of the lines.
  uint32_t attributes = 0;
  Origin origin = 0;  // Where a Profile first met it.
};

/// The samples at a location (no name), or those of a call target or vtable there.
struct Count {
  Location location = {};
  uint32_t body = 0;
  Name name = Name::kNone;
  uint64_t value = 0;

  bool is_line() const { return name == Name::kNone; }
};

struct Frame {
  Name name = Name::kNone;
  Location site = {};

  bool operator==(const Frame&) const = default;
};

struct Function {
  Flags flags = 0;
  uint64_t head = 0;
  uint64_t line = 0;           // Where its input has it; 0 in a binary file.
  std::vector<Frame> callers;  // Of a context, outermost first.
  std::vector<Body> bodies;    // The function first; a parent before its inlinees.
  std::vector<Count> counts;   // A line, then its call targets.
  std::vector<Count> vtables;

  const Body& root() const { return bodies.front(); }
  Body& root() { return bodies.front(); }

  /// Empties it and keeps the memory.
  void clear();
};

/// Takes what a reader finds.
class Sink {
 public:
  virtual ~Sink() = default;

  /// The sink may change `function`, which the reader then reuses.
  virtual void add(Function& function) = 0;

  /// An entry of the profile's list of all symbols in the profiled binary.
  virtual void add_symbol(Name name) = 0;
};

/// Brings a function without repeated entries into LLVM's order: bodies in preorder, by site and
/// name; counts by body and location, with targets from the largest down.
void sort_function(Function& function, const names::Order& order);

/// Keeps the bodies at the places in `kept`, in that order, with their counts. It must hold the
/// parent of each, and before it.
void select_bodies(Function& function, std::span<const uint32_t> kept);

/// Removes and returns the counts of `body` at the start of `counts`.
inline std::span<const Count> take_body(std::span<const Count>& counts, uint32_t body) {
  size_t size = 0;
  while (size < counts.size() && counts[size].body == body) ++size;
  return std::exchange(counts, counts.subspan(size)).first(size);
}

/// Removes and returns the first line of `counts` with its targets.
inline std::span<const Count> take_line(std::span<const Count>& counts) {
  size_t size = 1;
  while (size < counts.size() && !counts[size].is_line()) ++size;
  return std::exchange(counts, counts.subspan(size)).first(size);
}

/// Removes and returns the vtables at the first location of `vtables`.
inline std::span<const Count> take_site(std::span<const Count>& vtables) {
  size_t size = 1;
  while (size < vtables.size() && vtables[size].location == vtables.front().location) ++size;
  return std::exchange(vtables, vtables.subspan(size)).first(size);
}

/// The samples on the lines among `counts`, saturating.
uint64_t sum_of_lines(std::span<const Count> counts);

/// "3" or "3.1".
std::string label(Location location);

/// As the text format names it: "f", or "[main:3 @ f]".
std::string label(const Function& function, const names::Pool& pool);

}  // namespace profpipe::sample

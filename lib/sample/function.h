// The samples of one top-level function or calling context. Every reader produces this type and
// every writer consumes it.
//
// The inline tree is a flat list, as in the stream. Reading one into reused vectors allocates
// nothing, and no algorithm recurses, however deep the tree.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "kind/origin.h"
#include "names/pool.h"

namespace profpipe::sample {

using names::Name;

constexpr uint32_t kMaxOffset = 0xffff;
constexpr uint32_t kMaxInlineDepth = 30'000;

/// A line offset from the start of the function, or a probe id, together with a discriminator.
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
/// Some MD5 stands for a name with a ".__uniq." suffix, which the hash itself does not show.
constexpr Flags kUniqueNames = 32;
constexpr Flags kAllFlags = 63;

constexpr uint32_t kShouldBeInlined = 2;
constexpr uint32_t kDuplicatedIntoBase = 4;

using kind::Origin;
using kind::origin_of;

constexpr uint32_t kNoBody = UINT32_MAX;

/// The function itself, or one copy of an inlinee.
struct Body {
  Location site = {};  // The call site in the parent body.
  uint32_t parent = kNoBody;
  Name name = Name::kNone;
  uint64_t checksum = 0;
  uint64_t total = 0;  // The profiler's total, which need not equal the sum of the lines.
  uint32_t attributes = 0;
  Origin origin = 0;  // Where this body first occurred in the inputs.
};

/// The sample count at a location if `name` is kNone, or else the count of a call target or vtable
/// at that location.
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
  uint64_t line = 0;           // The line number in the input, or 0 for a binary file.
  std::vector<Frame> callers;  // The calling context, outermost frame first.
  std::vector<Body> bodies;    // The function itself is first, and parents precede inlinees.
  std::vector<Count> counts;   // Each line is followed by its call targets.
  std::vector<Count> vtables;

  const Body& root() const { return bodies.front(); }
  Body& root() { return bodies.front(); }

  /// Empties the function but keeps its allocated memory.
  void clear();
};

/// Receives the functions and symbols that a reader parses.
class Sink {
 public:
  virtual ~Sink() = default;

  /// The sink may change `function`, which the reader then reuses.
  virtual void add(Function& function) = 0;

  /// Receives an entry of the profile symbol list, which names all symbols in the profiled binary.
  virtual void add_symbol(Name name) = 0;
};

/// Sorts a function without repeated entries into LLVM's order. Bodies are in preorder, with
/// siblings by call site and name. Counts are by body and location, with call targets by descending
/// count.
void sort_function(Function& function, const names::Order& order);

/// Keeps only the bodies whose indexes are in `kept`, in that order, with their counts. `kept` must
/// list the parent of each body before the body.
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

/// Returns the saturating sum of the line counts in `counts`, without call targets.
uint64_t sum_of_lines(std::span<const Count> counts);

/// Formats a location as "3" or "3.1".
std::string label(Location location);

/// Formats a function's name as the text format does: "f", or "[main:3 @ f]" for a context.
std::string label(const Function& function, const names::Pool& pool);

}  // namespace profpipe::sample

// Where instrumentation puts the counters of a function, and what the code around them looks like.
//
// An instrumented profile holds only a hash and a list of numbers. They mean something only with
// the control-flow graph that the function had after early simplification and the pre-inliner. The
// descriptions of the code let a branch be recognized in another version of the function.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "names/pool.h"

namespace profpipe::symbols {

using names::Name;

/// An index that refers to nothing.
constexpr uint32_t kNoIndex = UINT32_MAX;

/// A function's PGO name is its symbol, which for a local function follows its source file.
struct PgoSymbol {
  Name symbol = Name::kNone;
  Name file = Name::kNone;

  auto operator<=>(const PgoSymbol&) const = default;
};

/// A set of features of some code, such as opcodes and constants, each hashed to one bit.
using Sketch = uint64_t;

struct CounterLayout {
  /// A line in one of the frames. Line 0 means that it is unknown.
  struct Place {
    uint32_t frame = 0;
    uint32_t line = 0;
    uint32_t column = 0;

    auto operator<=>(const Place&) const = default;
  };

  /// The function itself, which comes first, or one copy of a function that was inlined into it.
  struct Frame {
    Name function = Name::kNone;
    Name file = Name::kNone;
    uint32_t line = 0;   // The function's first line.
    Place call = {};     // It is in an earlier frame.
    uint32_t block = 0;  // It runs about as often as this copy is entered.
  };

  /// Static probabilities are fractions of this.
  static constexpr uint32_t kCertain = 1'000'000;

  struct Edge {
    uint32_t target = 0;
    uint32_t probability = kCertain;  // LLVM's static estimate.
    uint32_t label = 0;               // A hash of a switch's case value.

    bool operator==(const Edge&) const = default;
  };

  /// Whatever passes from one block to another later leaves a third by a certain edge.
  struct Decision {
    uint32_t from = 0;
    uint32_t to = 0;
    uint32_t edge = 0;

    auto operator<=>(const Decision&) const = default;
  };

  /// Blocks are in reverse postorder. The counters suffice to solve the flow through all of them.
  struct Block {
    std::vector<Edge> edges = {};
    uint32_t counter = kNoIndex;
    uint32_t loop = kNoIndex;        // The header of the innermost loop, which may be this block.
    uint32_t outer_loop = kNoIndex;  // In a header: the header of the enclosing loop.
    Sketch code = 0;
    std::vector<PgoSymbol> calls = {};
    std::vector<Place> lines = {};  // In order of first appearance, without columns.

    /// If the way into the block decides the way out, as when clang routes the exits of a scope
    /// through shared cleanup code, this has every way in.
    std::vector<Decision> decisions = {};
  };

  /// The last three are LLVM's kinds of value site, in its order.
  enum class SiteKind : uint8_t { kBranch, kSwitch, kSelect, kCallTarget, kMemOpSize, kVtable };

  /// An instruction of which the profile tells which way it went or which values it saw.
  struct Site {
    SiteKind kind = SiteKind::kBranch;
    uint32_t block = 0;
    uint32_t index = 0;  // The counter of a select, or the number of a value site within its kind.
    Place place = {};
    uint32_t test = 0;    // What decides, in the three parts below.
    Sketch operands = 0;  // How the deciding value is computed.

    /// Each of these parts of `test` is a hash.
    static constexpr uint32_t kOperation = 0xff;  // With its predicate.
    static constexpr uint32_t kType = 0xff00;
    static constexpr uint32_t kConstants = 0xfff0000;

    bool has_values() const { return kind >= SiteKind::kCallTarget; }
    size_t value_kind() const { return size_t(kind) - size_t(SiteKind::kCallTarget); }
  };

  PgoSymbol name = {};
  uint64_t hash = 0;
  uint32_t counters = 0;
  bool is_front_end = false;  // If so, only the name, hash and number of counters are known.
  std::vector<Frame> frames = {};
  std::vector<Block> blocks = {};
  std::vector<Site> sites = {};  // Value sites of one kind are in the order of their indexes.
};

}  // namespace profpipe::symbols

// What the conversion needs to know of a profiled binary: its functions, their instructions, and
// where in the source each came from. All of that is decoded on demand.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sample/function.h"
#include "sample/perf/recording.h"

namespace profpipe::sample::perf {

/// Where control goes after an instruction.
enum class Flow : uint8_t { kNext, kBranch, kJump, kIndirectJump, kCall, kReturn, kTrap };

struct Instruction {
  uint64_t address = 0;
  uint64_t target = kOutside;  // Known only for a direct branch, jump or call.
  uint16_t opcode = 0;         // In LLVM's numbering.
  uint8_t size = 0;
  Flow flow = Flow::kNext;
  bool is_padding = false;  // Compilers use it to fill the space before an aligned block.
};

/// The machine code of all functions of one name, with their cold parts and clones.
struct BinaryFunction {
  struct Part {
    uint64_t begin = 0;
    uint64_t end = 0;
    bool is_entry = false;  // Whether a branch to `begin` counts as a call of the function.
  };

  std::string_view name;  // Empty if there is no debug information for the code.
  std::vector<Part> parts;
  std::vector<Instruction> instructions;  // Sorted by address.
  std::vector<uint64_t> table_targets;  // The addresses in its jump tables, where those are found.

  /// Returns the index of the instruction that starts at `address`.
  std::optional<uint32_t> find(uint64_t address) const {
    const auto found = std::ranges::lower_bound(instructions, address, {}, &Instruction::address);
    if (found == instructions.end() || found->address != address) return std::nullopt;
    return found - instructions.begin();
  }

  bool is_entry(uint64_t address) const {
    return std::ranges::any_of(
        parts, [&](const Part& part) { return part.is_entry && part.begin == address; });
  }
};

/// A function, or one inlined copy of a function.
struct Scope {
  const Scope* caller = nullptr;
  Location site = {};  // The call site in `caller`.
  std::string_view name;
  uint64_t checksum = 0;
};

struct SourceLine {
  const Scope* scope = nullptr;  // Null if the debug information does not cover the address.
  Location location = {};
  uint32_t duplication = 1;  // The iterations that one pass through an unrolled loop stands for.
};

struct Probe {
  uint64_t address = 0;
  const Scope* scope = nullptr;
  Location location = {};
  bool is_call = false;
};

/// Everything that a binary returns by pointer or view lives as long as the binary does.
class Binary {
 public:
  struct Identity {
    std::string name;                     // What messages call the binary.
    std::vector<std::string> file_names;  // Its own, and that of the file that it is a link to.
    std::string build_id = {};            // In hexadecimal, or empty.
    bool has_fixed_address = false;
    bool has_debug_information = false;
    Flags flags = 0;  // Those of its profile.
  };

  virtual ~Binary() = default;

  virtual const Identity& identity() const = 0;

  /// Translates an address that was counted for `file`. The result is kOutside if it is not code.
  virtual uint64_t address_of(const MappedFile& file, uint64_t counted) const = 0;

  /// Returns null if no function holds the address, as in the procedure linkage table.
  virtual const BinaryFunction* function_at(uint64_t address) = 0;

  virtual SourceLine line_at(uint64_t address) = 0;

  /// Returns the pseudo probes of the functions, sorted by address.
  virtual std::vector<Probe> probes_of(std::span<const BinaryFunction* const> functions) = 0;
};

}  // namespace profpipe::sample::perf

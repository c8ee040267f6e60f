// Estimates from the instructions of an ELF file which lines have only branches and intrinsics in
// the IR. The sample loader passes over those.
#pragma once

#include <llvm/Object/ObjectFile.h>

#include <map>
#include <optional>
#include <string_view>

#include "support/llvm/instruction_decoder.h"
#include "symbols/llvm/dwarf_code.h"

namespace profpipe::symbols {

/// The instructions of a location, in all copies of its function. Padding and moves between
/// registers can come from anything, and are not counted.
struct InstructionTally {
  uint64_t passed_over = 0;
  uint64_t others = 0;
  bool has_conditional_branch = false;

  /// A line that is inlined many times collects a few stray instructions, such as spills.
  bool is_ignored() const {
    constexpr uint64_t kPassedOverPerStray = 10;
    return passed_over > 0 && others <= passed_over / kPassedOverPerStray;
  }
};

class MachineCode {
 public:
  explicit MachineCode(const llvm::object::ObjectFile& file);

  /// Counts the instructions of a row, which must not end its sequence. If the file has no code
  /// there, or is for neither x86-64 nor AArch64, the row counts as one ordinary instruction.
  void count(const LineRow& row, InstructionTally& tally) const;

 private:
  std::string_view bytes_of(const LineRow& row) const;

  std::optional<InstructionDecoder> decoder_;
  std::map<Address, std::string_view> sections_;  // By their starts, as a line table gives them.
};

}  // namespace profpipe::symbols

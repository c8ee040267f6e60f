// Finds the lines that only give local variables a constant first value, such as `int n = 0;`.
//
// The IR that the sample loader sees has no instruction on such a line. Machine code does, and the
// copies that keep the variable in a register through a loop can make the line very hot.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <optional>

#include "symbols/llvm/dwarf_code.h"

namespace profpipe::symbols {

class ConstantDeclarations {
 public:
  explicit ConstantDeclarations(const FunctionCode& code);

  /// Whether a line of a subprogram or an inlined subroutine is such a declaration.
  bool contains(llvm::DWARFDie scope, uint32_t line);

 private:
  struct Line {
    llvm::SmallVector<llvm::DWARFDie, 1> variables;
    std::optional<bool> answer;  // Reading locations is slow, so this is set on demand.
  };

  /// The key is the offset of the scope's entry, and the line number.
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, Line> lines_;
};

}  // namespace profpipe::symbols

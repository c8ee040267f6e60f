// Finds the branches that only pass on what earlier branches have decided.
#pragma once

#include <vector>

namespace llvm {
class BasicBlock;
class Instruction;
}  // namespace llvm

namespace profpipe::symbols {

struct IrDecision {
  const llvm::BasicBlock* from;
  const llvm::BasicBlock* to;
  unsigned successor;
};

/// If a branch or switch tests phis of constants, this returns the edge that supplies each
/// constant, with the successor that it selects. Otherwise it returns nothing.
std::vector<IrDecision> find_decisions(const llvm::Instruction& terminator);

}  // namespace profpipe::symbols

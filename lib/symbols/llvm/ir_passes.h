// The passes that clang runs before its sample loader, and the grouping of basic blocks by
// frequency.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <memory>
#include <vector>

#include "symbols/symbol.h"

namespace llvm {
class BasicBlock;
class Function;
class Module;
}  // namespace llvm

namespace profpipe::symbols {

void add_discriminators(llvm::Module& module);
void add_probes(llvm::Module& module);
void simplify_early(llvm::Module& module);

struct ControlFlow {
  std::vector<Block> blocks;
  llvm::DenseMap<const llvm::BasicBlock*, uint32_t> groups;  // Omits unreachable blocks.
};

/// Groups the basic blocks that run equally often, unless an exception or abort comes between.
ControlFlow control_flow(llvm::Function& function);

}  // namespace profpipe::symbols

// Hashes of a function's body that are equal in every module which compiled the same code.
//
// Left out are value names, debug information and other metadata, the order of blocks, and
// attributes and alignments, which follow what else a module happens to see. Types are hashed by
// their structure and a module's own constants by their contents, since both are numbered.
// llvm::StructuralHash would not do: it ignores the contents of most constants.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <cstdint>
#include <memory>

#include "symbols/symbol.h"

namespace llvm {
class Constant;
class Function;
class GlobalValue;
class Instruction;
class Type;
class Value;
}  // namespace llvm

namespace profpipe::symbols {

/// Serves the functions of one module.
class BodyHasher {
 public:
  Body hash(const llvm::Function& function);

 private:
  Body hash_paths(const llvm::Function& function, bool follows_unwinding);
  uint64_t hash(llvm::Type* type);
  uint64_t hash(const llvm::GlobalValue& global);
  uint64_t hash(const llvm::Constant& constant);
  uint64_t hash_operand(const llvm::Value& value);
  uint64_t hash_instruction(const llvm::Instruction& instruction);

  // A static function counts by its body. The hasher of those has none, so cycles do not matter.
  std::unique_ptr<BodyHasher> helpers_;

  llvm::DenseMap<const void*, uint64_t> known_;          // Types and constants.
  llvm::DenseMap<const llvm::Value*, uint64_t> places_;  // Within the function.
  uint64_t count_ = 0;                                   // Of those places.
  llvm::SmallVector<const llvm::GlobalValue*> open_;     // Whose contents are being hashed.
};

}  // namespace profpipe::symbols

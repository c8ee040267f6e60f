// Hashes of a function's body that are equal in every module that compiled the same code.
//
// The hashes ignore value names, debug information and other metadata, the order of blocks, and
// attributes and alignments, all of which depend on what else the module contains. Types are hashed
// by structure and local constants by content, because each module numbers their names.
// llvm::StructuralHash is not enough: it ignores the contents of most constants.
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

/// Caches types and constants by address, so an instance must be used for only one module.
class BodyHasher {
 public:
  Body hash(const llvm::Function& function);

  /// The value of Symbol::prototype for a function type. It is never 0.
  uint16_t prototype(llvm::Type* type) { return static_cast<uint16_t>(1 + hash(type) % 0xffff); }

 private:
  Body hash_paths(const llvm::Function& function, bool follows_unwinding);
  uint64_t hash(llvm::Type* type);
  uint64_t hash(const llvm::GlobalValue& global);
  uint64_t hash(const llvm::Constant& constant);
  uint64_t hash_operand(const llvm::Value& value);
  uint64_t hash_instruction(const llvm::Instruction& instruction);

  // Hashes the bodies of the local functions that a function refers to. This nested hasher has no
  // hasher of its own, so recursion cannot cause a cycle.
  std::unique_ptr<BodyHasher> helpers_;

  llvm::DenseMap<const void*, uint64_t> known_;              // Hashes of types and constants.
  llvm::DenseMap<const llvm::Value*, uint64_t> numbers_;     // Of the current function's values.
  uint64_t last_number_ = 0;                                 // The last number assigned.
  llvm::SmallVector<const llvm::GlobalValue*> in_progress_;  // Initializers being hashed.
};

}  // namespace profpipe::symbols

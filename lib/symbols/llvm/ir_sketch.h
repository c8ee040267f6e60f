// Reduces instructions to features that tend to survive edits of the source around them. Names are
// left out, since they are what an upgrade changes.
#pragma once

#include "symbols/counter_layout.h"

namespace llvm {
class Instruction;
class Value;
}  // namespace llvm

namespace profpipe::symbols {

/// The instruction's operation, type and constants, or nothing if it only serves the compiler.
Sketch sketch_of(const llvm::Instruction& instruction);

/// The features of the few instructions that compute a value.
Sketch sketch_of_operands(const llvm::Value& value);

/// The last operation that computes a value, as CounterLayout::Site::test has it.
uint32_t hash_of_test(const llvm::Value& value);

}  // namespace profpipe::symbols

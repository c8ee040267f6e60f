#include "symbols/llvm/ir_sketch.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/IntrinsicInst.h>

#include "support/hash_index.h"

namespace profpipe::symbols {
namespace {

/// Beyond this many steps back, the computations of different values look alike.
constexpr int kOperandDepth = 4;

Sketch bit_for(uint64_t feature) { return Sketch{1} << mix(feature, 1) % 64; }

/// The type that an instruction works on.
const llvm::Type& type_of(const llvm::Instruction& instruction) {
  const bool is_operand = llvm::isa<llvm::CmpInst, llvm::StoreInst>(instruction);
  return *(is_operand ? instruction.getOperand(0) : &instruction)->getType();
}

/// The width of an integer is left out, since a field's type is often changed.
uint64_t operation_of(const llvm::Instruction& instruction) {
  const uint64_t type = type_of(instruction).getTypeID();
  if (const auto* comparison = llvm::dyn_cast<llvm::CmpInst>(&instruction))
    return mix(instruction.getOpcode(), mix(comparison->getPredicate(), type));
  // A call becomes an invoke whenever its caller gains a destructor.
  if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
    return mix(llvm::Instruction::Call, mix(call->getIntrinsicID(), type));
  return mix(instruction.getOpcode(), type);
}

/// Returns 0 if the instruction has no constant numbers among its operands.
uint64_t constants_of(const llvm::Instruction& instruction) {
  uint64_t hash = 0;
  for (const llvm::Value* operand : instruction.operand_values()) {
    if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(operand))
      hash = mix(hash, number->getValue().getLimitedValue());
    if (llvm::isa<llvm::ConstantPointerNull>(operand)) hash = mix(hash, 0);
  }
  return hash;
}

Sketch sketch_back(const llvm::Value& value, int depth) {
  if (const auto* argument = llvm::dyn_cast<llvm::Argument>(&value))
    return bit_for(mix(llvm::Value::ArgumentVal, argument->getArgNo()));
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(&value);
  if (instruction == nullptr || depth == 0) return 0;
  Sketch sketch = sketch_of(*instruction);
  if (llvm::isa<llvm::PHINode, llvm::CallBase>(instruction))
    return sketch | bit_for(operation_of(*instruction));
  for (const llvm::Value* operand : instruction->operand_values())
    sketch |= sketch_back(*operand, depth - 1);
  return sketch;
}

}  // namespace

Sketch sketch_of(const llvm::Instruction& instruction) {
  const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  if (llvm::isa<llvm::PHINode, llvm::BranchInst, llvm::AllocaInst, llvm::InstrProfInstBase>(
          instruction) ||
      (intrinsic != nullptr && intrinsic->isAssumeLikeIntrinsic()))
    return 0;
  const uint64_t operation = operation_of(instruction);
  const uint64_t constants = constants_of(instruction);
  return bit_for(operation) | (constants == 0 ? 0 : bit_for(mix(operation, constants)));
}

Sketch sketch_of_operands(const llvm::Value& value) { return sketch_back(value, kOperandDepth); }

uint32_t hash_of_test(const llvm::Value& value) {
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(&value);
  if (instruction == nullptr) return 0;
  const bool has_telling_constants = !llvm::isa<llvm::PHINode, llvm::CallBase>(instruction);
  using Site = CounterLayout::Site;
  return (mix(operation_of(*instruction), 1) & Site::kOperation) |
         (mix(type_of(*instruction).getScalarSizeInBits(), 1) & Site::kType) |
         (mix(has_telling_constants ? constants_of(*instruction) : 0, 1) & Site::kConstants);
}

}  // namespace profpipe::symbols

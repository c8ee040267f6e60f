#include "support/llvm/instruction_decoder.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/TargetSelect.h>

#include <algorithm>
#include <mutex>

#include "support/llvm/targets.h"

namespace profpipe {
namespace {

const llvm::Target& target_with_disassembler(const llvm::Triple& triple) {
  const llvm::Target* target = find_target(triple);
  static std::once_flag once;
  std::call_once(once, [] {
    LLVMInitializeX86Disassembler();
    LLVMInitializeAArch64Disassembler();
  });
  return *target;
}

}  // namespace

InstructionDecoder::InstructionDecoder(llvm::Triple::ArchType architecture)
    : InstructionDecoder(
          llvm::Triple(llvm::Triple::getArchTypeName(architecture), "unknown", "linux")) {}

InstructionDecoder::InstructionDecoder(const llvm::Triple& triple)
    : InstructionDecoder(triple, target_with_disassembler(triple)) {}

InstructionDecoder::InstructionDecoder(const llvm::Triple& triple, const llvm::Target& target)
    : registers_(target.createMCRegInfo(triple)),
      assembly_(target.createMCAsmInfo(*registers_, triple, options_)),
      subtarget_(target.createMCSubtargetInfo(triple, "", triple.isX86() ? "" : "+all")),
      instructions_(target.createMCInstrInfo()),
      analysis_(target.createMCInstrAnalysis(instructions_.get())),
      context_(triple, assembly_.get(), registers_.get(), subtarget_.get()),
      disassembler_(target.createMCDisassembler(*subtarget_, context_)) {}

DecodedInstruction InstructionDecoder::decode(std::string_view bytes, uint64_t address) const {
  DecodedInstruction result{.code = {}, .address = address};
  result.is_valid =
      disassembler_->getInstruction(result.code, result.size, llvm::arrayRefFromStringRef(bytes),
                                    address, llvm::nulls()) != llvm::MCDisassembler::Fail;
  if (!result.is_valid) result.code = {};
  result.size = std::clamp<uint64_t>(result.size, 1, bytes.size());
  return result;
}

bool InstructionDecoder::is_padding(const DecodedInstruction& instruction) const {
  const std::string_view opcode = name(instruction);
  if (opcode == "HINT") return instruction.code.getOperand(0).getImm() == 0;
  return opcode.starts_with("NOOP") || opcode == "NOP" || opcode == "INT3" || opcode == "UDF";
}

std::optional<uint64_t> InstructionDecoder::destination(
    const DecodedInstruction& instruction) const {
  uint64_t address = 0;
  if (!analysis_->evaluateBranch(instruction.code, instruction.address, instruction.size, address))
    return std::nullopt;
  return address;
}

std::optional<uint64_t> InstructionDecoder::relative_operand(
    const DecodedInstruction& instruction) const {
  return analysis_->evaluateMemoryOperandAddress(instruction.code, subtarget_.get(),
                                                 instruction.address, instruction.size);
}

}  // namespace profpipe

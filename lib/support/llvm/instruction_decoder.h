// Decodes machine instructions with LLVM.
#pragma once

#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstrAnalysis.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>

#include <memory>
#include <optional>
#include <string_view>

namespace profpipe {

struct DecodedInstruction {
  llvm::MCInst code;
  uint64_t address = 0;
  uint64_t size = 0;
  bool is_valid = false;  // If not, `code` is empty, and `size` bytes are to be passed over.
};

class InstructionDecoder {
 public:
  /// The architecture must be x86-64 or AArch64.
  explicit InstructionDecoder(llvm::Triple::ArchType architecture);

  /// Decodes the first instruction in `bytes`, which are at `address` and must not be empty.
  DecodedInstruction decode(std::string_view bytes, uint64_t address) const;

  const llvm::MCInstrDesc& description(const DecodedInstruction& instruction) const {
    return instructions_->get(instruction.code.getOpcode());
  }

  std::string_view name(const DecodedInstruction& instruction) const {
    return instructions_->getName(instruction.code.getOpcode());
  }

  /// Whether compilers use the instruction to fill the space before aligned code.
  bool is_padding(const DecodedInstruction& instruction) const;

  /// Where a direct jump, branch or call goes.
  std::optional<uint64_t> destination(const DecodedInstruction& instruction) const;

  /// The address of a memory operand that is relative to the instruction.
  std::optional<uint64_t> relative_operand(const DecodedInstruction& instruction) const;

 private:
  InstructionDecoder(const llvm::Triple& triple, const llvm::Target& target);
  explicit InstructionDecoder(const llvm::Triple& triple);

  llvm::MCTargetOptions options_;
  std::unique_ptr<llvm::MCRegisterInfo> registers_;
  std::unique_ptr<llvm::MCAsmInfo> assembly_;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget_;
  std::unique_ptr<llvm::MCInstrInfo> instructions_;
  std::unique_ptr<llvm::MCInstrAnalysis> analysis_;
  llvm::MCContext context_;
  std::unique_ptr<llvm::MCDisassembler> disassembler_;
};

}  // namespace profpipe

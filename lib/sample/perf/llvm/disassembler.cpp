#include "sample/perf/llvm/disassembler.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInstrAnalysis.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/TargetSelect.h>

#include "support/error.h"
#include "support/sort_unique.h"

namespace profpipe::sample::perf {
namespace {

const llvm::Target& find_target(const llvm::Triple& triple) {
  if (triple.isX86()) {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86Disassembler();
  } else {
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64Disassembler();
  }
  std::string problem;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, problem);
  if (target == nullptr) throw Error("cannot disassemble: ", problem);
  return *target;
}

Flow flow_of(const llvm::MCInstrDesc& description, llvm::StringRef name) {
  if (description.isCall()) return Flow::kCall;
  if (description.isReturn()) return Flow::kReturn;
  if (description.isIndirectBranch()) return Flow::kIndirectJump;
  if (description.isUnconditionalBranch()) return Flow::kJump;
  if (description.isBranch()) return Flow::kBranch;
  return description.isTrap() || name == "INT3" || name == "UDF" ? Flow::kTrap : Flow::kNext;
}

bool is_padding(const llvm::MCInst& instruction, llvm::StringRef name) {
  if (name == "HINT") return instruction.getOperand(0).getImm() == 0;
  return name.starts_with("NOOP") || name == "NOP" || name == "INT3" || name == "UDF";
}

/// x86 compilers fill a jump table with addresses, or with 32-bit distances from the table. Its
/// length is not stored, so it is taken to end at the first entry that is not in the function.
void read_jump_table(uint64_t table, std::string_view bytes, BinaryFunction& function) {
  using namespace llvm::support::endian;
  constexpr size_t kMaxSize = size_t{32} << 10;
  bytes = bytes.substr(0, kMaxSize);
  for (const size_t size : {sizeof(uint64_t), sizeof(int32_t)}) {
    for (size_t at = 0; at + size <= bytes.size(); at += size) {
      const uint64_t target = size == sizeof(uint64_t)
                                  ? read64le(&bytes[at])
                                  : table + static_cast<int32_t>(read32le(&bytes[at]));
      if (!function.find(target)) break;
      function.table_targets.push_back(target);
    }
  }
}

}  // namespace

struct Disassembler::Target {
  explicit Target(const llvm::Triple& triple)
      : target(find_target(triple)),
        registers(target.createMCRegInfo(triple)),
        assembly(target.createMCAsmInfo(*registers, triple, options)),
        subtarget(target.createMCSubtargetInfo(triple, "", triple.isX86() ? "" : "+all")),
        instructions(target.createMCInstrInfo()),
        analysis(target.createMCInstrAnalysis(instructions.get())),
        context(triple, assembly.get(), registers.get(), subtarget.get()),
        decoder(target.createMCDisassembler(*subtarget, context)) {}

  Instruction describe(const llvm::MCInst& decoded, uint64_t address, uint64_t size) const {
    const llvm::StringRef name = instructions->getName(decoded.getOpcode());
    Instruction instruction{.address = address,
                            .opcode = static_cast<uint16_t>(decoded.getOpcode()),
                            .size = static_cast<uint8_t>(size),
                            .flow = flow_of(instructions->get(decoded.getOpcode()), name),
                            .is_padding = is_padding(decoded, name)};
    const bool may_be_direct = instruction.flow == Flow::kBranch ||
                               instruction.flow == Flow::kJump || instruction.flow == Flow::kCall;
    uint64_t destination = 0;
    if (may_be_direct && analysis->evaluateBranch(decoded, address, size, destination))
      instruction.target = std::min(destination, kOutside);
    return instruction;
  }

  /// Adds the numbers in an x86 instruction that could be the address of a jump table.
  void add_references(const llvm::MCInst& decoded, uint64_t address, uint64_t size,
                      std::vector<uint64_t>& references) const {
    constexpr int64_t kLowestAddress = 0x10000;
    if (const auto relative =
            analysis->evaluateMemoryOperandAddress(decoded, subtarget.get(), address, size)) {
      return references.push_back(*relative);
    }
    for (const llvm::MCOperand& operand : decoded) {
      // The kernel's addresses are negative.
      if (operand.isImm() &&
          (operand.getImm() >= kLowestAddress || operand.getImm() < -kLowestAddress))
        references.push_back(operand.getImm());
    }
  }

  const llvm::Target& target;
  llvm::MCTargetOptions options;
  std::unique_ptr<llvm::MCRegisterInfo> registers;
  std::unique_ptr<llvm::MCAsmInfo> assembly;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget;
  std::unique_ptr<llvm::MCInstrInfo> instructions;
  std::unique_ptr<llvm::MCInstrAnalysis> analysis;
  llvm::MCContext context;
  std::unique_ptr<llvm::MCDisassembler> decoder;
};

Disassembler::Disassembler(const ElfFile& file)
    : file_(file),
      target_(std::make_unique<Target>(
          llvm::Triple(file.is_x86() ? "x86_64-unknown-linux" : "aarch64-unknown-linux"))) {}

Disassembler::~Disassembler() = default;

void Disassembler::disassemble(BinaryFunction& function) const {
  const bool is_x86 = file_.is_x86();
  std::vector<uint64_t> references;
  for (const BinaryFunction::Part& part : function.parts) {
    const llvm::ArrayRef<uint8_t> bytes =
        llvm::arrayRefFromStringRef(file_.bytes_at(part.begin).substr(0, part.end - part.begin));
    for (uint64_t at = 0, size = 0; at < bytes.size(); at += std::max<uint64_t>(size, 1)) {
      llvm::MCInst decoded;
      const uint64_t address = part.begin + at;
      if (target_->decoder->getInstruction(decoded, size, bytes.slice(at), address,
                                           llvm::nulls()) == llvm::MCDisassembler::Fail) {
        continue;
      }
      function.instructions.push_back(target_->describe(decoded, address, size));
      if (is_x86) target_->add_references(decoded, address, size, references);
    }
  }
  function.instructions.shrink_to_fit();

  if (std::ranges::count(function.instructions, Flow::kIndirectJump, &Instruction::flow) == 0)
    return;
  sort_unique(references);
  for (const uint64_t table : references) read_jump_table(table, file_.bytes_at(table), function);
  sort_unique(function.table_targets);
}

}  // namespace profpipe::sample::perf

#include "sample/perf/llvm/disassembler.h"

#include <llvm/Support/Endian.h>

#include "support/llvm/instruction_decoder.h"
#include "support/sort_unique.h"

namespace profpipe::sample::perf {
namespace {

Flow flow_of(const llvm::MCInstrDesc& description, std::string_view name) {
  if (description.isCall()) return Flow::kCall;
  if (description.isReturn()) return Flow::kReturn;
  if (description.isIndirectBranch()) return Flow::kIndirectJump;
  if (description.isUnconditionalBranch()) return Flow::kJump;
  if (description.isBranch()) return Flow::kBranch;
  return description.isTrap() || name == "INT3" || name == "UDF" ? Flow::kTrap : Flow::kNext;
}

Instruction describe(const InstructionDecoder& decoder, const DecodedInstruction& decoded) {
  Instruction instruction{.address = decoded.address,
                          .opcode = static_cast<uint16_t>(decoded.code.getOpcode()),
                          .size = static_cast<uint8_t>(decoded.size),
                          .flow = flow_of(decoder.description(decoded), decoder.name(decoded)),
                          .is_padding = decoder.is_padding(decoded)};
  if (instruction.flow == Flow::kBranch || instruction.flow == Flow::kJump ||
      instruction.flow == Flow::kCall) {
    if (const std::optional<uint64_t> destination = decoder.destination(decoded))
      instruction.target = std::min(*destination, kOutside);
  }
  return instruction;
}

/// Adds the numbers in an x86 instruction that could be the address of a jump table.
void add_references(const InstructionDecoder& decoder, const DecodedInstruction& decoded,
                    std::vector<uint64_t>& references) {
  constexpr int64_t kLowestAddress = 0x10000;
  if (const std::optional<uint64_t> relative = decoder.relative_operand(decoded))
    return references.push_back(*relative);
  for (const llvm::MCOperand& operand : decoded.code) {
    // The kernel's addresses are negative.
    if (operand.isImm() &&
        (operand.getImm() >= kLowestAddress || operand.getImm() < -kLowestAddress))
      references.push_back(operand.getImm());
  }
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

Disassembler::Disassembler(const ElfFile& file)
    : file_(file),
      decoder_(std::make_unique<InstructionDecoder>(file.is_x86() ? llvm::Triple::x86_64
                                                                  : llvm::Triple::aarch64)) {}

Disassembler::~Disassembler() = default;

void Disassembler::disassemble(BinaryFunction& function) const {
  const bool is_x86 = file_.is_x86();
  std::vector<uint64_t> references;
  for (const BinaryFunction::Part& part : function.parts) {
    const std::string_view bytes = file_.bytes_at(part.begin).substr(0, part.end - part.begin);
    for (uint64_t at = 0; at < bytes.size();) {
      const DecodedInstruction decoded = decoder_->decode(bytes.substr(at), part.begin + at);
      at += decoded.size;
      if (!decoded.is_valid) continue;
      function.instructions.push_back(describe(*decoder_, decoded));
      if (is_x86) add_references(*decoder_, decoded, references);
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

#include "symbols/llvm/machine_code.h"

namespace profpipe::symbols {
namespace {

/// x86 code pushes registers for a prologue, which may have sunk into the body.
bool is_passed_over(const llvm::MCInstrDesc& description, std::string_view name) {
  return description.isConditionalBranch() || description.isUnconditionalBranch() ||
         name.starts_with("PUSH") || name.starts_with("PREFETCH") || name.starts_with("PRFM");
}

}  // namespace

MachineCode::MachineCode(const llvm::object::ObjectFile& file) {
  if (file.getArch() != llvm::Triple::x86_64 && file.getArch() != llvm::Triple::aarch64) return;
  decoder_.emplace(file.getArch());
  for (const llvm::object::SectionRef& section : file.sections()) {
    if (!section.isText()) continue;
    const uint64_t index = file.isRelocatableObject() ? section.getIndex() : Address::UndefSection;
    sections_[{section.getAddress(), index}] =
        llvm::expectedToOptional(section.getContents()).value_or("");
  }
}

std::string_view MachineCode::bytes_of(const LineRow& row) const {
  auto section = sections_.upper_bound(row.Address);
  if (section == sections_.begin()) return {};
  const auto& [start, bytes] = *--section;
  const uint64_t offset = row.Address.Address - start.Address;
  if (start.SectionIndex != row.Address.SectionIndex || offset >= bytes.size()) return {};
  return bytes.substr(offset, std::next(&row)->Address.Address - row.Address.Address);
}

void MachineCode::count(const LineRow& row, InstructionTally& tally) const {
  std::string_view bytes = bytes_of(row);
  if (!decoder_ || bytes.empty()) {
    ++tally.others;
    return;
  }
  for (std::string_view previous; !bytes.empty();) {
    const DecodedInstruction instruction = decoder_->decode(bytes, 0);
    const llvm::MCInstrDesc& description = decoder_->description(instruction);
    const std::string_view name = decoder_->name(instruction);
    if (previous.starts_with("NEG") && name.starts_with("CMOV")) {
      // The pair is the intrinsic for an absolute value.
      --tally.others;
      tally.passed_over += 2;
    } else if (is_passed_over(description, name)) {
      ++tally.passed_over;
      tally.has_conditional_branch |= description.isConditionalBranch();
    } else if (!description.isMoveReg() && !decoder_->is_padding(instruction)) {
      ++tally.others;
    }
    previous = name;
    bytes.remove_prefix(instruction.size);
  }
}

}  // namespace profpipe::symbols

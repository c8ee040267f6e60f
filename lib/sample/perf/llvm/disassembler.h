// Decodes the instructions of a function with LLVM, and finds the targets of its jump tables.
#pragma once

#include <memory>

#include "sample/perf/binary.h"
#include "sample/perf/llvm/elf_file.h"

namespace profpipe {
class InstructionDecoder;
}

namespace profpipe::sample::perf {

class Disassembler {
 public:
  explicit Disassembler(const ElfFile& file);
  ~Disassembler();

  /// Fills in the instructions and table targets of a function from its parts, which must be
  /// sorted.
  void disassemble(BinaryFunction& function) const;

 private:
  const ElfFile& file_;
  std::unique_ptr<InstructionDecoder> decoder_;
};

}  // namespace profpipe::sample::perf

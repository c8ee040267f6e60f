#include "symbols/llvm/ir_module.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/ModuleSummaryIndex.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/TargetParser/Triple.h>

#include "support/error.h"
#include "support/llvm/guard.h"

namespace profpipe::symbols {
namespace {

std::optional<std::string> default_layout(llvm::StringRef target, llvm::StringRef stated) {
  const llvm::Triple triple(target);
  if (!stated.empty() || triple.getArch() == llvm::Triple::UnknownArch) return std::nullopt;
  return triple.computeDataLayout();
}

Modules parse_bitcode(llvm::MemoryBufferRef ir, const std::string& name,
                      llvm::LLVMContext& context) {
  const std::string fault = name + ": bad LLVM IR";
  Modules modules;
  for (llvm::BitcodeModule& part : value_of(llvm::getBitcodeModuleList(ir), fault))
    modules.push_back(
        value_of(part.parseModule(context, llvm::ParserCallbacks(default_layout)), fault));
  if (modules.empty()) throw Error(fault, ": expected a module, found none");
  return modules;
}

Modules parse_text(llvm::MemoryBufferRef ir, const std::string& name, llvm::LLVMContext& context) {
  Modules modules;
  modules.push_back(std::make_unique<llvm::Module>(ir.getBufferIdentifier(), context));
  // Without an index to fill, the parser fails to skip the summary of a vtable.
  llvm::ModuleSummaryIndex summary(/*HaveGVs=*/true);
  llvm::SMDiagnostic diagnostic;
  if (llvm::parseAssemblyInto(ir, modules.front().get(), &summary, diagnostic, nullptr,
                              default_layout)) {
    throw Error(name, diagnostic.getLineNo() > 0 ? concat(":", diagnostic.getLineNo()) : "",
                ": bad LLVM IR: ", printable(diagnostic.getMessage()));
  }
  return modules;
}

}  // namespace

Modules parse_modules(llvm::MemoryBufferRef ir, const std::string& name,
                      llvm::LLVMContext& context) {
  const llvm::file_magic magic = llvm::identify_magic(ir.getBuffer());
  if (magic != llvm::file_magic::bitcode && magic != llvm::file_magic::unknown)
    throw Error(name, ": of object files only ELF is read; compile with -flto or -emit-llvm");
  Modules modules = magic == llvm::file_magic::bitcode ? parse_bitcode(ir, name, context)
                                                       : parse_text(ir, name, context);
  for (const std::unique_ptr<llvm::Module>& module : modules) {
    std::string faults;
    if (llvm::raw_string_ostream report(faults); llvm::verifyModule(*module, &report))
      throw Error(name, ": invalid LLVM IR: ", printable(faults.substr(0, faults.find('\n'))));
  }
  return modules;
}

}  // namespace profpipe::symbols

#include "bridge/ir_module.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/TargetParser/Triple.h>

#include "bridge/guard.h"
#include "io/error.h"

namespace profpipe::bridge {
namespace {

std::optional<std::string> default_layout(llvm::StringRef target, llvm::StringRef stated) {
  const llvm::Triple triple(target);
  if (!stated.empty() || triple.getArch() == llvm::Triple::UnknownArch) return std::nullopt;
  return triple.computeDataLayout();
}

/// Empty unless there are several. Damage is left for the parser to report.
std::vector<llvm::BitcodeModule> parts_of(llvm::MemoryBufferRef ir) {
  auto parts = llvm::expectedToOptional(llvm::getBitcodeModuleList(ir));
  return parts && parts->size() > 1 ? *parts : std::vector<llvm::BitcodeModule>();
}

std::unique_ptr<llvm::Module> parse_whole(llvm::MemoryBufferRef ir, const std::string& name,
                                          llvm::LLVMContext& context) {
  llvm::SMDiagnostic diagnostic;
  std::unique_ptr<llvm::Module> module =
      llvm::parseIR(ir, diagnostic, context, llvm::ParserCallbacks(default_layout));
  if (!module) {
    throw Error(name, diagnostic.getLineNo() > 0 ? concat(":", diagnostic.getLineNo()) : "",
                ": bad LLVM IR: ", printable(diagnostic.getMessage()));
  }
  return module;
}

}  // namespace

Modules parse_modules(llvm::MemoryBufferRef ir, const std::string& name,
                      llvm::LLVMContext& context) {
  Modules modules;
  for (llvm::BitcodeModule& part : parts_of(ir))
    modules.push_back(value_of(part.parseModule(context), name + ": bad LLVM IR"));
  if (modules.empty()) modules.push_back(parse_whole(ir, name, context));
  for (const std::unique_ptr<llvm::Module>& module : modules) {
    std::string faults;
    if (llvm::raw_string_ostream report(faults); llvm::verifyModule(*module, &report))
      throw Error(name, ": invalid LLVM IR: ", printable(faults.substr(0, faults.find('\n'))));
  }
  return modules;
}

}  // namespace profpipe::bridge

#include "bridge/ir_module.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/TargetParser/Triple.h>

#include "io/error.h"

namespace profpipe::bridge {
namespace {

std::optional<std::string> default_layout(llvm::StringRef target, llvm::StringRef stated) {
  const llvm::Triple triple(target);
  if (!stated.empty() || triple.getArch() == llvm::Triple::UnknownArch) return std::nullopt;
  return triple.computeDataLayout();
}

}  // namespace

std::unique_ptr<llvm::Module> parse_module(llvm::MemoryBufferRef ir, const std::string& name,
                                           llvm::LLVMContext& context) {
  llvm::SMDiagnostic diagnostic;
  std::unique_ptr<llvm::Module> module =
      llvm::parseIR(ir, diagnostic, context, llvm::ParserCallbacks(default_layout));
  if (!module) {
    throw Error(name, diagnostic.getLineNo() > 0 ? concat(":", diagnostic.getLineNo()) : "",
                ": bad LLVM IR: ", printable(diagnostic.getMessage()));
  }
  std::string faults;
  if (llvm::raw_string_ostream report(faults); llvm::verifyModule(*module, &report)) {
    throw Error(name, ": invalid LLVM IR: ", printable(faults.substr(0, faults.find('\n'))));
  }
  return module;
}

}  // namespace profpipe::bridge

#include "symbols/llvm/instrumentation.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <mutex>

#include "support/error.h"
#include "support/llvm/targets.h"
#include "symbols/llvm/ir_layout.h"
#include "symbols/llvm/ir_module.h"

namespace profpipe::symbols {
namespace {

using llvm::OptimizationLevel;

/// Bitcode names the release that wrote it, as in "LLVM22.1.8". Textual IR does not.
bool is_from_other_llvm(llvm::MemoryBufferRef ir) {
  const std::optional<std::string> producer =
      llvm::expectedToOptional(llvm::getBitcodeProducerString(ir));
  return producer && !producer->starts_with(concat("LLVM", LLVM_VERSION_MAJOR, "."));
}

/// The pre-inliner asks the target what each instruction costs, so the hashes depend on it.
std::unique_ptr<llvm::TargetMachine> target_of(const llvm::Module& module,
                                               const std::string& name) {
  const llvm::Triple& triple = module.getTargetTriple();
  const llvm::Target* target = find_target(triple);
  if (target == nullptr)
    throw Error(name, ": --instr needs an x86 or AArch64 module, found ", excerpt(triple.str()));
  static std::once_flag once;
  std::call_once(once, [] {
    LLVMInitializeX86Target();
    LLVMInitializeAArch64Target();
  });
  const bool is_pic = module.getPICLevel() != llvm::PICLevel::NotPIC;
  return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
      triple, "", "", {}, is_pic ? llvm::Reloc::PIC_ : llvm::Reloc::Static, module.getCodeModel()));
}

/// Single functions can have these attributes too, so the majority decides.
char level_implied(const llvm::Module& module) {
  const auto most_have = [&](llvm::Attribute::AttrKind attribute) {
    int lead = 0;
    for (const llvm::Function& function : module.getFunctionDefs()) {
      if (!function.hasFnAttribute(llvm::Attribute::AlwaysInline) && !function.hasSection())
        lead += function.hasFnAttribute(attribute) ? 1 : -1;
    }
    return lead > 0;
  };
  if (most_have(llvm::Attribute::OptimizeNone)) return '0';
  if (most_have(llvm::Attribute::MinSize)) return 'z';
  return most_have(llvm::Attribute::OptimizeForSize) ? 's' : '2';
}

OptimizationLevel optimization_level(char level) {
  switch (level) {
    case '0': return OptimizationLevel::O0;
    case '1': return OptimizationLevel::O1;
    case '3': return OptimizationLevel::O3;
    case 's': return OptimizationLevel::Os;
    case 'z': return OptimizationLevel::Oz;
    default: return OptimizationLevel::O2;
  }
}

/// Calls `visit` once the counters are in place. A pipeline cannot be stopped, so the passes after
/// that are skipped.
void instrument(llvm::Module& module, llvm::TargetMachine& target, OptimizationLevel level,
                const std::function<void()>& visit) {
  bool is_done = false;
  llvm::PassInstrumentationCallbacks callbacks;
  callbacks.registerShouldRunOptionalPassCallback([&](llvm::StringRef, const llvm::Any& unit) {
    const auto* function = llvm::any_cast<const llvm::Function*>(&unit);
    return !is_done && (function == nullptr || !(*function)->hasOptNone());
  });
  callbacks.registerAfterPassCallback(
      [&](llvm::StringRef pass, const llvm::Any&, const llvm::PreservedAnalyses&) {
        if (is_done || pass != "PGOInstrumentationGen") return;
        is_done = true;
        visit();
        // The passes that may not be skipped then have nothing to do.
        for (llvm::Function& function : module) function.setSplittedCoroutine();
      });

  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(
      &target, {}, llvm::PGOOptions("", "", "", "", llvm::PGOOptions::IRInstr), &callbacks);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  (level == OptimizationLevel::O0
       ? builder.buildO0DefaultPipeline(level)
       : builder.buildModuleSimplificationPipeline(level, llvm::ThinOrFullLTOPhase::None))
      .run(module, modules);
}

}  // namespace

void read_counter_layouts(llvm::MemoryBufferRef ir, const std::string& name, char level,
                          Module& into) {
  llvm::LLVMContext context;
  context.setDiscardValueNames(ir.getBuffer().starts_with("BC"));
  // By default a pass's diagnostic is printed, and an error ends the process.
  context.setDiagnosticHandlerCallBack([](const llvm::DiagnosticInfo*, void*) {});
  const Modules parts = parse_modules(ir, name, context);
  llvm::Module& module = *parts.front();

  LayoutReader reader(module, into);
  if (reader.read_front_end_hashes()) return;
  into.is_from_other_llvm = is_from_other_llvm(ir);
  instrument(module, *target_of(module, name),
             optimization_level(level != 0 ? level : level_implied(module)),
             [&] { reader.read_instrumented(); });
}

}  // namespace profpipe::symbols

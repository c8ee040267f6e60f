#include "symbols/llvm/ir_passes.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/IPO/InferFunctionAttrs.h>
#include <llvm/Transforms/IPO/SampleProfileProbe.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/LowerExpectIntrinsic.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/AddDiscriminators.h>

#include <cmath>

namespace profpipe::symbols {
namespace {

/// Runs passes without a PassBuilder or a target, which would link most of LLVM. The generic cost
/// model hardly changes which locations survive these passes.
template <typename... Passes>
void run_passes(llvm::Module& module, Passes... passes) {
  llvm::FunctionAnalysisManager functions;
  llvm::ModuleAnalysisManager modules;
  functions.registerPass([] { return llvm::PassInstrumentationAnalysis(); });
  functions.registerPass([] { return llvm::AssumptionAnalysis(); });
  functions.registerPass([] { return llvm::DominatorTreeAnalysis(); });
  functions.registerPass([] { return llvm::TargetIRAnalysis(); });
  functions.registerPass([] { return llvm::TargetLibraryAnalysis(); });
  functions.registerPass([&] { return llvm::ModuleAnalysisManagerFunctionProxy(modules); });
  modules.registerPass([] { return llvm::PassInstrumentationAnalysis(); });
  modules.registerPass([&] { return llvm::FunctionAnalysisManagerModuleProxy(functions); });

  llvm::ModulePassManager manager;
  (manager.addPass(std::move(passes)), ...);
  manager.run(module, modules);
}

template <typename Pass>
auto on_each_function(Pass pass) {
  return llvm::createModuleToFunctionPassAdaptor(std::move(pass));
}

}  // namespace

void add_discriminators(llvm::Module& module) {
  run_passes(module, on_each_function(llvm::AddDiscriminatorsPass()));
}

void add_probes(llvm::Module& module) { run_passes(module, llvm::SampleProfileProbePass(nullptr)); }

void simplify_early(llvm::Module& module) {
  run_passes(module, llvm::InferFunctionAttrsPass(),
             on_each_function(llvm::LowerExpectIntrinsicPass()),
             on_each_function(llvm::SimplifyCFGPass()),
             on_each_function(llvm::SROAPass(llvm::SROAOptions::ModifyCFG)),
             on_each_function(llvm::EarlyCSEPass()));
}

ControlFlow control_flow(llvm::Function& function) {
  // Static frequencies give unwinding and aborting next to no weight, unlike post-dominance.
  // The tolerance is below __builtin_expect's 1 in 2,000.
  constexpr double kTolerance = 1e-4;
  llvm::DominatorTree dominators(function);
  const llvm::LoopInfo loops(dominators);
  const llvm::BranchProbabilityInfo probabilities(function, loops, nullptr, &dominators);
  const llvm::BlockFrequencyInfo frequencies(function, probabilities, loops);
  const auto frequency = [&](const llvm::BasicBlock* block) {
    return static_cast<double>(frequencies.getBlockFreq(block).getFrequency());
  };

  ControlFlow flow;
  std::vector<const llvm::BasicBlock*> firsts;  // The first basic block of each group.
  for (const llvm::DomTreeNode* node : llvm::depth_first(dominators.getRootNode())) {
    const llvm::BasicBlock* block = node->getBlock();
    uint32_t parent =
        node->getIDom() == nullptr ? kNoBlock : flow.groups[node->getIDom()->getBlock()];
    while (parent != kNoBlock) {  // The code after a loop belongs with the code before it.
      const llvm::Loop* loop = loops.getLoopFor(firsts[parent]);
      if (loop == nullptr || loop->contains(block)) break;
      parent = flow.blocks[parent].parent;
    }
    const bool enters_loop =
        parent != kNoBlock && loops.getLoopFor(firsts[parent]) != loops.getLoopFor(block);
    const double share =
        parent == kNoBlock || enters_loop ? 0 : frequency(block) / frequency(firsts[parent]);
    if (std::abs(share - 1) < kTolerance) {
      flow.groups[block] = parent;
    } else {
      flow.groups[block] = static_cast<uint32_t>(firsts.size());
      flow.blocks.push_back(
          {parent, enters_loop, static_cast<uint8_t>(std::lround(100 * std::min(1.0, share)))});
      firsts.push_back(block);
    }
  }
  return flow;
}

}  // namespace profpipe::symbols

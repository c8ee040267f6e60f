#include "symbols/llvm/ir_decisions.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace profpipe::symbols {
namespace {

/// Keeps the time linear where many branches test one long chain of phis.
constexpr size_t kMaxPhis = 64;

}  // namespace

std::vector<IrDecision> find_decisions(const llvm::Instruction& terminator) {
  const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&terminator);
  const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&terminator);
  if (choice == nullptr && (branch == nullptr || !branch->isConditional())) return {};
  const llvm::Value* tested = choice != nullptr ? choice->getCondition() : branch->getCondition();
  const auto* comparison = choice != nullptr ? nullptr : llvm::dyn_cast<llvm::ICmpInst>(tested);
  const llvm::ConstantInt* bound = nullptr;
  if (comparison != nullptr) {
    bound = llvm::dyn_cast<llvm::ConstantInt>(comparison->getOperand(1));
    if (bound == nullptr) return {};
    tested = comparison->getOperand(0);
  }
  const auto successor_for = [&](const llvm::ConstantInt& value) -> unsigned {
    if (choice != nullptr) return choice->findCaseValue(&value)->getSuccessorIndex();
    const bool is_true = comparison == nullptr
                             ? value.isOne()
                             : llvm::ICmpInst::compare(value.getValue(), bound->getValue(),
                                                       comparison->getPredicate());
    return is_true ? 0 : 1;
  };

  llvm::SmallSetVector<const llvm::Value*, 8> phis;
  phis.insert(tested);
  std::vector<IrDecision> decisions;
  for (size_t i = 0; i < phis.size(); ++i) {
    const auto* phi = llvm::dyn_cast<llvm::PHINode>(phis[i]);
    if (phi == nullptr || i == kMaxPhis) return {};
    for (const auto& [from, value] : llvm::zip(phi->blocks(), phi->incoming_values())) {
      if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(value)) {
        decisions.push_back({from, phi->getParent(), successor_for(*constant)});
      } else if (!llvm::isa<llvm::UndefValue>(value)) {
        phis.insert(value);
      }
    }
  }
  return decisions;
}

}  // namespace profpipe::symbols
